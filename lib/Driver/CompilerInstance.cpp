#include "Driver/CompilerInstance.h"

#include "Driver/Diagnostics.h"
#include "Driver/Parse.h"
#include "Transforms/Boundary/Entry.h"
#include "berth/Passes.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/raw_os_ostream.h"

using namespace mlir;
using namespace berth;

/// A constant with more elements than this is left out of the trace.
constexpr int64_t maxTracedElements = 64;

static DialectRegistry makeRegistry() {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerDialects(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  return registry;
}

CompilerInstance::CompilerInstance(DriverSettings settings,
                                   CompileObserver observer)
    : ownSettings(std::move(settings)), ownObserver(std::move(observer)),
      ownContext(makeRegistry()), sources(std::make_shared<llvm::SourceMgr>()) {
  assert(ownObserver.onDiagnostic && "diagnostics must go somewhere");
  ownContext.allowUnregisteredDialects(ownSettings.allowsUnregistered);
  ownContext.printOpOnDiagnostic(false);
  ownContext.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    ownObserver.onDiagnostic(describeDiagnostic(diagnostic, *sources));
  });

  if (ownObserver.trace)
    trace = std::make_unique<llvm::raw_os_ostream>(*ownObserver.trace);
  else
    trace = std::make_unique<llvm::raw_null_ostream>();
  // The trace keeps its place among diagnostics, and outlasts a crash.
  trace->SetUnbuffered();
  // Passes on several functions at once would mix their text.
  if (ownSettings.printsIrAfterAll)
    ownContext.disableMultithreading();
  if (ownSettings.timesPasses) {
    timing = std::make_unique<DefaultTimingManager>();
    timing->setEnabled(true);
    timing->setOutput(
        createOutputStrategy(DefaultTimingManager::OutputFormat::Text, *trace));
    totalTime = timing->getRootScope();
  }
}

void CompilerInstance::printTimes() {
  totalTime.stop();
  // The manager prints as it is destroyed.
  timing.reset();
}

LogicalResult CompilerInstance::read(const CompilerInput &input) {
  TimingScope reading = time("Parser");
  program = parseProgram(input, sources, &ownContext, ownObserver.onDiagnostic);
  return success(bool(program));
}

StringRef CompilerInstance::inputName() const {
  return inputBuffer(*sources).getBufferIdentifier();
}

InFlightDiagnostic CompilerInstance::emitError() {
  return mlir::emitError(inputLocation(&ownContext, *sources));
}

FailureOr<FunctionOpInterface> CompilerInstance::findEntry(ModuleOp module,
                                                           bool required) {
  return berth::findEntry(module, ownSettings.options.entry, required,
                          inputLocation(&ownContext, *sources));
}

LogicalResult
CompilerInstance::runPasses(ModuleOp module,
                            function_ref<void(OpPassManager &)> addPasses) {
  PassManager manager(&ownContext);
  // A pass may crash on invalid IR, or turn it into valid IR that is wrong.
  manager.enableVerifier();
  if (timing)
    manager.enableTiming(totalTime);
  if (ownSettings.printsIrAfterAll)
    manager.enableIRPrinting(
        /*shouldPrintBeforePass=*/[](Pass *, Operation *) { return false; },
        /*shouldPrintAfterPass=*/[](Pass *, Operation *) { return true; },
        /*printModuleScope=*/false, /*printAfterOnlyOnChange=*/false,
        /*printAfterOnlyOnFailure=*/false, *trace,
        OpPrintingFlags()
            .elideLargeElementsAttrs(maxTracedElements)
            .elideLargeResourceString(maxTracedElements));
  addPasses(manager);
  return manager.run(module);
}

FailureOr<Translation>
CompilerInstance::lower(ModuleOp module, function_ref<void(ModuleOp)> amend) {
  // Some exporters wrap their module in another.
  while (llvm::hasSingleElement(*module.getBody()) &&
         isa<ModuleOp>(module.getBody()->front()))
    module = cast<ModuleOp>(module.getBody()->front());
  if (failed(runPasses(module, buildLowerToLLVMPipeline)))
    return failure();
  if (amend) {
    amend(module);
    if (failed(verify(module)))
      return failure();
  }
  TimingScope translating = time("Translation to LLVM IR");
  return translate(module);
}
