#include "Run/Executor.h"

#include "Dialect/Marks.h"
#include "Run/Capture.h"
#include "Run/Crashes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <ctime>

using namespace mlir;
using namespace berth;

/// A call that takes less time than this takes far less than optimizing it.
constexpr std::clock_t shortCallTicks = CLOCKS_PER_SEC / 200;

/// The names of the globals that are static arenas.
static DenseSet<StringRef> staticArenasOf(ModuleOp module) {
  DenseSet<StringRef> names;
  module.walk([&](memref::GlobalOp global) {
    if (marks::arena.isOn(global))
      names.insert(global.getSymName());
  });
  return names;
}

FailureOr<Execution> Executor::execute(ModuleOp module,
                                       const ExecutionConditions &conditions) {
  OwningOpRef<ModuleOp> copy = checks ? module.clone() : nullptr;
  DmaTracker dma(conditions.timing);
  FailureOr<Translation> translation =
      instance.lower(copy ? *copy : module, [&](ModuleOp lowered) {
        if (conditions.watchesTransfers)
          dma.watch(lowered);
      });
  if (failed(translation))
    return failure();
  HeapOptions heap{checks, conditions.fill, conditions.addressShift,
                   mayGetForeignBlocks(*translation)};
  std::vector<MutableGlobal> globals;
  if (checks) {
    // An arena's bytes are no output of the program.
    DenseSet<StringRef> arenas = staticArenasOf(module);
    globals = exportMutableGlobals(*translation);
    llvm::erase_if(globals, [&](const MutableGlobal &global) {
      return arenas.contains(global.name);
    });
    seenFastMath |= hasFastMath(*translation->module);
  }
  if (conditions.dropsFastMath)
    dropFastMath(*translation->module);
  if (conditions.addressShift)
    fillStackBuffers(*translation->module, conditions.fill);

  TimingScope compiling = instance.time("JIT");
  llvm::Expected<std::unique_ptr<Jit>> jit = Jit::create(
      std::move(*translation), entryName, ownSignature.results.size(),
      HeapTracker::hooks(), DmaTracker::hooks(), skipsOptimization);
  if (!jit)
    return instance.emitError()
           << "cannot run this program: " << llvm::toString(jit.takeError());
  compiling.stop();

  TimingScope calling = instance.time("Execution");
  Execution execution;
  std::clock_t start = std::clock();
  if (checks)
    startCapture();
  runGuarded(conditions.subject, /*mustReturn=*/checks, [&] {
    execution = callEntry(**jit, ownSignature, inputs, heap, globals, dma);
  });
  execution.printed = endCapture();
  skipsOptimization = std::clock() - start < shortCallTicks;
  if (const std::optional<TransferFault> &fault = dma.fault()) {
    replayOutput(execution.printed);
    return reportTransferFault(*fault);
  }
  if (conditions.watchesTransfers)
    execution.traffic = dma.traffic();
  return execution;
}

LogicalResult Executor::reportTransferFault(const TransferFault &fault) {
  InFlightDiagnostic error = emitError(fault.location, fault.message);
  if (fault.start)
    error.attachNote(fault.start)
        << "the transfer starts here; wait for its tag first";
  error.report();
  return instance.emitError() << "the check failed";
}

LogicalResult Executor::checkHeapUse(const Execution &execution) {
  if (execution.heap.fault.empty())
    return success();
  return instance.emitError() << "the program " << execution.heap.fault;
}
