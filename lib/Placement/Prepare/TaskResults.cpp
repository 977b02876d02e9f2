#include "Placement/Prepare/TaskResults.h"

#include "Analysis/Sizes/SizeMaterializer.h"
#include "Analysis/Tasks.h"
#include "Analysis/Views.h"
#include "Placement/Trace.h"

using namespace mlir;
using namespace berth;

constexpr StringLiteral taskResultStep = "hoisting out of a task";

/// Whether the buffer escapes only into `async.value`s that are just awaited.
static bool isYieldedAndOnlyAwaited(unsigned origin, const PointsTo &pointsTo) {
  Operation *exit = pointsTo.origins()[origin].escapesAt;
  return exit && endsBlock(exit) &&
         llvm::any_of(exit->getOpOperands(), [&](OpOperand &use) {
           return isMemRef(use.get()) &&
                  pointsTo.originsOf(use.get()).test(origin) &&
                  isOnlyAwaited(use);
         });
}

/// Returns why `alloc` cannot run before `task`, or null.
static const char *whyNotHoistFromTask(memref::AllocOp alloc, Operation *task,
                                       const FunctionAnalyses &analyses) {
  if (alloc->getParentOp() != task)
    return "it lies in another op than the task that yields it";
  if (!alloc.getSymbolOperands().empty())
    return "its layout has symbols";
  for (Value size : alloc.getDynamicSizes())
    if (!analyses.graph.isInScopeAt(size, task) &&
        !analyses.sizes.boundsOf(size).exact)
      return "its size is not known before the task";
  return nullptr;
}

bool berth::hoistTaskResults(const FunctionAnalyses &analyses,
                             const StorageAssignment &) {
  SmallVector<memref::AllocOp> chosen;
  for (auto [index, origin] : llvm::enumerate(analyses.pointsTo.origins())) {
    if (origin.kind != Origin::Kind::Allocation ||
        !isYieldedAndOnlyAwaited(index, analyses.pointsTo))
      continue;
    auto alloc = origin.value.getDefiningOp<memref::AllocOp>();
    Operation *task = origin.escapesAt->getParentOp();
    if (const char *reason = whyNotHoistFromTask(alloc, task, analyses))
      traceDeclined(taskResultStep, alloc.getLoc(), reason);
    else
      chosen.push_back(alloc);
  }

  SizeMaterializer sizes(analyses.graph.function());
  for (memref::AllocOp alloc : chosen) {
    traceStep(taskResultStep, alloc.getLoc(), "it is now made before the task");
    Operation *task = alloc->getParentOp();
    for (OpOperand &size : alloc.getDynamicSizesMutable())
      if (!analyses.graph.isInScopeAt(size.get(), task))
        size.set(sizes.materialize(analyses.sizes.boundsOf(size.get()).exact));
    alloc->moveBefore(task);
  }
  return !chosen.empty();
}
