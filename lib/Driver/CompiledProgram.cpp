#include "Driver/CompiledProgram.h"

#include "CodeGen/Narrow.h"
#include "CodeGen/Object/TargetMachine.h"
#include "Report/Report.h"
#include "Transforms/Policy/Dma.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/Support/raw_os_ostream.h"

using namespace mlir;
using namespace berth;

CompileStatus CompiledProgram::build(ProgramSnapshots *snapshots) {
  if (succeeded(chooseEntry()) && succeeded(chooseMachine()) &&
      succeeded(plan(snapshots)) && succeeded(prepareOutputs()))
    return CompileStatus::Done;
  return outcome.missesBudget ? CompileStatus::DoesNotFit
                              : CompileStatus::BadInput;
}

const FunctionPlan *CompiledProgram::entry() const {
  return entryName ? outcome.plan.find(*entryName) : nullptr;
}

static bool isAboutEntry(CompilerOutput output) {
  using enum CompilerOutput;
  return llvm::is_contained({Header, Json, Csv, Html, Curve}, output);
}

LogicalResult CompiledProgram::chooseEntry() {
  const DriverSettings &settings = instance.settings();
  FailureOr<FunctionOpInterface> function = instance.findEntry(
      instance.module(), settings.options.needsEntry() ||
                             llvm::any_of(settings.outputs, isAboutEntry));
  if (succeeded(function) && *function)
    entryName = function->getName();
  return success(succeeded(function));
}

/// Whether `module` states an index width that lowering would not follow, since
/// that goes by the target's pointers.
static bool statesOtherIndexWidth(ModuleOp module) {
  Type index = IndexType::get(module.getContext());
  return !has32BitPointers(module) &&
         DataLayout(module).getTypeSizeInBits(index) != 64;
}

LogicalResult CompiledProgram::chooseMachine() {
  const DriverSettings &settings = instance.settings();
  ModuleOp module = instance.module();
  bool isLowered = settings.willRun || settings.wantsCode();
  if (!settings.needsMachine() && !(isLowered && statesOtherIndexWidth(module)))
    return success();
  const CompileOptions &options = settings.options;
  if (llvm::Error error =
          findMachineFor(module, options.target, options.cpu).moveInto(machine))
    return instance.emitError() << llvm::toString(std::move(error));
  // The pipeline describes a machine that is named. Of this one, the plan may
  // know only the width of an index.
  if (!settings.namesMachine())
    setTargetAttributes(module, *machine);
  return success();
}

LogicalResult CompiledProgram::finish(ModuleOp module, Dma dma) {
  CompileOptions options = instance.settings().options;
  options.dma = dma;
  return instance.runPasses(module, [&](OpPassManager &manager) {
    addFinishPasses(manager, options, instance.settings().isForC());
  });
}

LogicalResult CompiledProgram::plan(ProgramSnapshots *snapshots) {
  const CompileOptions &options = instance.settings().options;
  ModuleOp module = instance.module();
  outcome.wantsCurve = instance.settings().wants(CompilerOutput::Curve);
  outcome.onProgress = instance.observer().onProgress;
  outcome.wantsUnplanned = snapshots != nullptr;
  if (failed(instance.runPasses(module, [&](OpPassManager &manager) {
        addPlanPasses(manager, options, &outcome);
      })))
    return failure();

  if (snapshots)
    snapshots->unplanned = std::move(outcome.unplanned);
  if (snapshots && hasDma(module)) {
    snapshots->withDmaOps = module.clone();
    if (failed(finish(*snapshots->withDmaOps, Dma::Ops)))
      return failure();
  }
  return finish(module, options.dma);
}

LogicalResult CompiledProgram::prepareOutputs() {
  using enum CompilerOutput;
  const DriverSettings &settings = instance.settings();
  if (settings.wants(Csv)) {
    FunctionPlan whole = outcome.plan.withCallees(*entry());
    if (const PlannedArena *arena = whole.arenaIn({}); arena && arena->symbolic)
      return instance.emitError()
             << "the arena of '" << whole.name
             << "' is symbolic, so it has no one packing problem; give --bound";
  }
  // For code, lowering makes this check.
  if ((settings.wants(Mlir) || settings.wants(Bytecode)) &&
      has32BitPointers(instance.module()) &&
      failed(checkFits32Bits(instance.module())))
    return failure();

  // Making an object optimizes its LLVM IR, so the two outputs share none.
  auto generate = [&](CompilerOutput output,
                      std::optional<GeneratedCode> &code) {
    if (settings.wants(output))
      code = generateCode(instance, output, entry(), machine.get());
    return !settings.wants(output) || code;
  };
  return success(generate(LlvmIr, llvmIr) && generate(Object, objectCode));
}

void CompiledProgram::writeSummary(raw_ostream &out) const {
  printSummary(outcome.plan, entry(), out);
  if (objectCode)
    printObjectSummary(*objectCode->object, out);
  printVerdict(outcome.verdict, out);
}

void CompiledProgram::write(CompilerOutput output, std::ostream &out) {
  assert(instance.settings().wants(output) &&
         "`build` has prepared only these");
  llvm::raw_os_ostream stream(out);
  switch (output) {
  case CompilerOutput::Mlir:
    instance.module()->print(stream, OpPrintingFlags().assumeVerified());
    stream << "\n";
    return;
  case CompilerOutput::Bytecode:
    // Only a choice of an unknown version could make this fail.
    (void)writeBytecodeToFile(instance.module(), stream);
    return;
  case CompilerOutput::LlvmIr:
    return printLLVM(llvmIr->translation, stream);
  case CompilerOutput::Object:
    stream << objectCode->object->bytes;
    return;
  case CompilerOutput::Header:
    if (objectCode)
      return printHeader(*objectCode->interface, objectCode->object->stackBytes,
                         stream);
    return printHeader(*llvmIr->interface, /*stackBytes=*/std::nullopt, stream);
  case CompilerOutput::Json:
    return writePlanJson(outcome.plan, *entry(), traffic, out);
  case CompilerOutput::Csv:
    return writePlanCsv(outcome.plan, *entry(), out);
  case CompilerOutput::Html:
    return writePlanHtml(outcome.plan, *entry(), instance.inputName(),
                         instance.settings().options, out);
  case CompilerOutput::Curve:
    return writeCurveCsv(outcome.curve, out);
  case CompilerOutput::Summary:
    return writeSummary(stream);
  }
}
