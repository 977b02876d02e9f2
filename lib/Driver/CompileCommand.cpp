#include "Driver/Commands.h"
#include "Driver/Progress.h"
#include "Policy/Dma.h"
#include "Report/Report.h"
#include "Report/Text.h"
#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;
using namespace berth;

static LogicalResult writeLLVM(Workbench &workbench) {
  OwningOpRef<ModuleOp> copy = workbench.module().clone();
  FailureOr<Translation> translation = workbench.lower(*copy);
  if (failed(translation))
    return failure();
  auto elided = llvm::make_filter_range(
      translation->weights, [](const Weight &weight) { return !weight.bytes; });
  if (!elided.empty())
    emitWarning(elided.begin()->location)
        << "the output needs " << countText(llvm::range_size(elided), "symbol")
        << " for weights that the input elides, such as '"
        << elided.begin()->name << "'";
  return workbench.files.write(workbench.request.output, [&](raw_ostream &out) {
    printLLVM(*translation, out);
  });
}

static LogicalResult writeProgram(Workbench &workbench) {
  StringRef path = workbench.request.output;
  if (workbench.request.emit == EmitKind::LLVM)
    return writeLLVM(workbench);
  LogicalResult encoded = success();
  LogicalResult written = workbench.files.write(path, [&](raw_ostream &out) {
    if (path.ends_with(".mlirbc")) {
      encoded = writeBytecodeToFile(workbench.module(), out);
      return;
    }
    workbench.module()->print(out, OpPrintingFlags().assumeVerified());
    out << "\n";
  });
  return success(succeeded(encoded) && succeeded(written));
}

static LogicalResult writeCsv(Workbench &workbench, const FunctionPlan &entry) {
  const PlannedArena *arena = entry.arenaIn({});
  if (arena && arena->symbolic)
    return workbench.error()
           << "the arena of '" << entry.name
           << "' is symbolic, so it has no one packing problem; give --bound";
  return workbench.files.write(workbench.request.csv, [&](raw_ostream &out) {
    printCsv(entry, arena, out);
  });
}

LogicalResult berth::writeJson(Workbench &workbench, const Plan &plan,
                               StringRef entry, const Traffic *traffic) {
  if (workbench.request.json.empty())
    return success();
  return workbench.files.write(workbench.request.json, [&](raw_ostream &out) {
    printJson(plan, *plan.find(entry), traffic, out);
  });
}

static LogicalResult runPipeline(Workbench &workbench, Outcome &outcome,
                                 Snapshots *snapshots) {
  const CompileOptions &options = workbench.request.compile;
  ModuleOp module = workbench.module();
  if (!snapshots)
    return workbench.runPasses(module, [&](OpPassManager &manager) {
      addBufferizePasses(manager, options);
      addPlacePasses(manager, options, &outcome);
      addFinishPasses(manager, options);
    });

  auto finish = [&](ModuleOp program, Dma dma) {
    CompileOptions chosen = options;
    chosen.dma = dma;
    return workbench.runPasses(program, [&](OpPassManager &manager) {
      addFinishPasses(manager, chosen);
    });
  };
  if (failed(workbench.runPasses(module, [&](OpPassManager &manager) {
        addBufferizePasses(manager, options);
      })))
    return failure();
  snapshots->unplanned = module.clone();
  if (failed(workbench.runPasses(module, [&](OpPassManager &manager) {
        addPlacePasses(manager, options, &outcome);
      })))
    return failure();
  if (hasDma(module)) {
    snapshots->transferring = module.clone();
    if (failed(finish(*snapshots->transferring, Dma::Ops)))
      return failure();
  }
  return finish(module, options.dma);
}

FailureOr<Outcome> berth::compile(Workbench &workbench, Snapshots *snapshots) {
  const Request &request = workbench.request;
  FailureOr<FunctionOpInterface> function = workbench.findEntry(
      /*required=*/!request.json.empty() || !request.csv.empty() ||
      !request.curve.empty() || request.compile.needsEntry());
  if (failed(function))
    return failure();
  std::optional<std::string> name;
  if (*function)
    name = function->getName();

  Outcome outcome;
  outcome.wantsCurve = !request.curve.empty();
  outcome.onProgress = Progress();
  LogicalResult planned = runPipeline(workbench, outcome, snapshots);
  workbench.missesBudget = outcome.missesBudget;
  if (failed(planned))
    return failure();

  const FunctionPlan *entry = name ? outcome.plan.find(*name) : nullptr;
  if (name && !snapshots &&
      failed(writeJson(workbench, outcome.plan, *name, nullptr)))
    return failure();
  if (!request.csv.empty() &&
      failed(writeCsv(workbench, outcome.plan.withCallees(*entry))))
    return failure();
  if (outcome.wantsCurve &&
      failed(workbench.files.write(request.curve, [&](raw_ostream &out) {
        printCurve(outcome.curve, out);
      })))
    return failure();
  if (!request.output.empty() && failed(writeProgram(workbench)))
    return failure();

  if (request.command == Command::Compile) {
    if (failed(workbench.files.commit()))
      return failure();
    printSummary(outcome.plan, entry, llvm::errs());
    printVerdict(outcome.verdict, llvm::errs());
  }
  return outcome;
}

LogicalResult berth::compileCommand(Workbench &workbench) {
  return compile(workbench);
}
