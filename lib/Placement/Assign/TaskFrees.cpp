#include "Placement/Assign/TaskFrees.h"

#include "Analysis/Tasks.h"

using namespace mlir;
using namespace berth;

/// Whether each instance of `origin` goes to one task of its own, and cannot be
/// reached in any other way that the analysis does not follow.
static bool isMadeForTask(const Origin &origin) {
  if (!origin.isOwned() || origin.escape != Origin::Escape::Task)
    return false;
  Operation *task = origin.escapesAt;
  bool hasOneTaskPerInstance =
      runsOnce(task) &&
      task->getBlock() == Value(origin.value).getParentBlock();
  bool isReachedOtherwise = origin.escapesElsewhere || origin.addressTakenAt ||
                            origin.freedByCall || !origin.tables.empty();
  return hasOneTaskPerInstance && !isReachedOtherwise;
}

/// Whether `op` is done before a free at the end of `task` would run.
static bool finishesBeforeEndOf(Operation *task, Operation *op) {
  if (task->isProperAncestor(op)) {
    bool leavesTask = op->getParentOp() == task &&
                      op->hasTrait<OpTrait::IsTerminator>() &&
                      !op->getNumSuccessors();
    return !leavesTask;
  }
  Operation *outer = task->getBlock()->findAncestorOpInBlock(*op);
  return outer && outer->isBeforeInBlock(task);
}

/// Whether `free` is a plain free that each run of `task` reaches.
static bool isAlwaysRunBy(Operation *task, Operation *free) {
  return isa<memref::DeallocOp>(free) && free->getParentOp() == task &&
         free->getParentRegion()->hasOneBlock();
}

void berth::letTasksFreeTheirBuffers(const PointsTo &pointsTo,
                                     MutableArrayRef<StorageChoice> choices) {
  OriginSet candidates;
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins()))
    if (choices[index].storage == StorageClass::Unmanaged &&
        isMadeForTask(origin))
      candidates.set(index);
  if (candidates.empty())
    return;
  auto taskOf = [&](unsigned origin) {
    return pointsTo.origins()[origin].escapesAt;
  };

  // The program's own free serves, if the task is sure to run it.
  for (OpOperand *use : pointsTo.frees()) {
    const OriginSet &origins = pointsTo.originsOf(use->get());
    if (origins.intersects(candidates) &&
        !isAlwaysRunBy(taskOf(origins.front()), use->getOwner()))
      candidates.subtract(origins);
  }

  for (Value value : pointsTo.values()) {
    const OriginSet &origins = pointsTo.originsOf(value);
    if (!origins.intersects(candidates))
      continue;
    auto isDone = [&](Operation *op) {
      return finishesBeforeEndOf(taskOf(origins.front()), op);
    };
    if (origins.count() > 1 || !llvm::all_of(value.getUsers(), isDone) ||
        !llvm::all_of(pointsTo.waitsOn(value), isDone))
      candidates.subtract(origins);
  }

  for (unsigned origin : candidates)
    choices[origin] = {
        StorageClass::Unmanaged, "a task that may outlive its scope frees it",
        taskOf(origin), "wait for the task before that scope ends",
        /*isFreedByTask=*/true};
}
