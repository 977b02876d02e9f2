#include "Conversion/Sequences/ReorderUses.h"

#include "Dialect/KnownContents.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

/// Moves `op` up to just before `target`, if its position is available there or
/// is a constant.
static void hoistBefore(Operation *op, Operation *target) {
  if (!target->isBeforeInBlock(op))
    return;
  Value position = ContainerPosition::namedBy(op)->value;
  Operation *definition = position ? position.getDefiningOp() : nullptr;
  if (definition && definition->getBlock() == op->getBlock() &&
      !definition->isBeforeInBlock(target)) {
    if (!definition->hasTrait<OpTrait::ConstantLike>())
      return;
    if (definition == target)
      target = definition->getNextNode();
    if (target == op)
      return;
    definition->moveBefore(target);
  }
  op->moveBefore(target);
}

static void reorderUsesOf(Value seq) {
  llvm::MapVector<Block *, SmallVector<Operation *>> usersIn;
  for (Operation *user : llvm::to_vector(seq.getUsers())) {
    if (isa<LengthOp>(user)) {
      OpBuilder builder(seq.getContext());
      builder.setInsertionPointAfterValue(seq);
      user->moveBefore(builder.getBlock(), builder.getInsertionPoint());
    } else if (isa<SeqType>(seq.getType())) {
      usersIn[user->getBlock()].push_back(user);
    }
  }
  for (auto &[block, users] : usersIn) {
    llvm::sort(users, std::mem_fn(&Operation::isBeforeInBlock));
    auto *change = llvm::find_if(users, llvm::IsaPred<InsertOp, EraseOp>);
    if (change == users.end())
      continue;
    if (change != users.begin() && isa<EraseOp>(*change) &&
        isa<AtOp>(*std::prev(change)))
      hoistBefore(*change, (*std::prev(change))->getNextNode());
    for (Operation *user : llvm::make_range(change, users.end()))
      if (isa<AtOp>(user))
        hoistBefore(user, *change);
  }
}

void sequence::reorderUses(ModuleOp module) {
  SetVector<Value> containers;
  module.walk([&](Operation *op) {
    containers.insert_range(
        llvm::make_filter_range(op->getOperands(), isContainer));
  });
  llvm::for_each(containers, reorderUsesOf);
}
