// A buffer that is made for a task needs no wait: the task can free it.

#include "Analysis/Tasks.h"
#include "Placement/Decision.h"

using namespace mlir;
using namespace berth;

/// Whether each instance of `origin` goes to one task of its own, and is lost
/// sight of nowhere else.
static bool isMadeForTask(const Origin &origin) {
  return origin.isOwned() && origin.escape == Origin::Escape::Task &&
         !origin.escapesElsewhere && runsOnce(origin.escapesAt) &&
         origin.escapesAt->getBlock() == Value(origin.value).getParentBlock() &&
         !origin.addressTakenAt && !origin.freedByCall && origin.tables.empty();
}

/// Whether `op` is done by the time that `task` is.
static bool endsBy(Operation *task, Operation *op) {
  if (task->isProperAncestor(op))
    return op->getParentOp() != task ||
           !op->hasTrait<OpTrait::IsTerminator>() || op->getNumSuccessors();
  Operation *outer = task->getBlock()->findAncestorOpInBlock(*op);
  return outer && outer->isBeforeInBlock(task);
}

void berth::handOverToTasks(const Facts &facts, Decision &decision) {
  const PointsTo &pointsTo = facts.pointsTo;
  OriginSet handed;
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins()))
    if (decision.fates[index].kind == Fate::Kind::Unmanaged &&
        isMadeForTask(origin))
      handed.set(index);
  if (handed.empty())
    return;
  // The program's own free serves, if the task is sure to run it.
  for (OpOperand *use : pointsTo.frees()) {
    const OriginSet &origins = pointsTo.originsOf(use->get());
    Operation *free = use->getOwner();
    if (origins.intersects(handed) &&
        (!isa<memref::DeallocOp>(free) ||
         free->getParentOp() != pointsTo.origins()[origins.front()].escapesAt ||
         !free->getParentRegion()->hasOneBlock()))
      handed.subtract(origins);
  }

  for (Value value : pointsTo.values()) {
    const OriginSet &origins = pointsTo.originsOf(value);
    if (!origins.intersects(handed))
      continue;
    auto isDone = [&](Operation *op) {
      return endsBy(pointsTo.origins()[origins.front()].escapesAt, op);
    };
    if (origins.count() > 1 || !llvm::all_of(value.getUsers(), isDone) ||
        !llvm::all_of(pointsTo.waitsOn(value), isDone))
      handed.subtract(origins);
  }

  for (unsigned index : handed)
    decision.fates[index] = {Fate::Kind::Unmanaged,
                             "a task that may outlive its scope frees it",
                             pointsTo.origins()[index].escapesAt,
                             "wait for the task before that scope ends",
                             /*isHandedOver=*/true};
}
