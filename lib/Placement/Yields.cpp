// A buffer that a task makes and yields would have no owner once the task ends.
// The task runs once, so the buffer may as well be made before it:
//
//   %t, %v = async.execute {          %m = memref.alloc()
//     %m = memref.alloc()        =>   %t, %v = async.execute {
//     async.yield %m                    async.yield %m
//   }                                 }

#include "Analysis/Access.h"
#include "Placement/Steps.h"

using namespace mlir;
using namespace berth;

/// Whether the buffer escapes only into `async.value`s that are just awaited.
static bool isYieldedInSight(unsigned index, const PointsTo &pointsTo) {
  Operation *exit = pointsTo.origins()[index].escapesAt;
  return exit && endsBlock(exit) &&
         llvm::any_of(exit->getOpOperands(), [&](OpOperand &use) {
           return isMemRef(use.get()) &&
                  pointsTo.originsOf(use.get()).test(index) &&
                  isOnlyAwaited(use);
         });
}

bool berth::hoistYielded(Facts &facts, const Decision &) {
  bool changed = false;
  for (auto [index, origin] : llvm::enumerate(facts.pointsTo.origins())) {
    if (origin.kind != Origin::Kind::Allocation ||
        !isYieldedInSight(index, facts.pointsTo))
      continue;
    auto alloc = origin.value.getDefiningOp<memref::AllocOp>();
    Operation *task = origin.escapesAt->getParentOp();
    if (alloc->getParentOp() != task || !alloc.getSymbolOperands().empty())
      continue;
    SmallVector<Value> sizes;
    for (Value size : alloc.getDynamicSizes())
      sizes.push_back(facts.graph.isInScopeAt(size, task)
                          ? size
                          : facts.extents.limits.of(size).exact);
    if (llvm::is_contained(sizes, Value()))
      continue;
    alloc.getDynamicSizesMutable().assign(sizes);
    alloc->moveBefore(task);
    changed = true;
  }
  return changed;
}
