#include "Placement/Deallocate/ForwardedPosition.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

void ForwardedPosition::Sender::append(Value extra) const {
  if (auto branch = dyn_cast<BranchOpInterface>(op))
    branch.getSuccessorOperands(successor).append(extra);
  else if (auto loop = dyn_cast<affine::AffineForOp>(op))
    loop.getInitsMutable().append(extra);
  else
    op->insertOperands(op->getNumOperands(), extra);
}

static std::optional<ForwardedPosition>
positionInBranches(BlockArgument argument) {
  Block *block = argument.getOwner();
  ForwardedPosition position{{}, {argument}};
  for (auto edge = block->pred_begin(); edge != block->pred_end(); ++edge) {
    auto branch = dyn_cast<BranchOpInterface>((*edge)->back());
    if (!branch)
      return std::nullopt;
    unsigned index = edge.getSuccessorIndex();
    Value value = branch.getSuccessorOperands(index)[argument.getArgNumber()];
    if (!value)
      return std::nullopt;
    position.senders.push_back({branch, value, index});
  }
  return position;
}

// No interface adds a value to an op with regions, so the ops are listed. In
// each of them, a position is at the same distance from the end of every list.
std::optional<ForwardedPosition> berth::forwardedPositionOf(Value receiver) {
  auto argument = dyn_cast<BlockArgument>(receiver);
  if (argument && !argument.getOwner()->isEntryBlock())
    return positionInBranches(argument);
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : receiver.getDefiningOp();
  size_t fromEnd =
      argument
          ? argument.getOwner()->getNumArguments() - argument.getArgNumber()
          : op->getNumResults() - cast<OpResult>(receiver).getResultNumber();
  ForwardedPosition position;
  auto addSender = [&](Operation *sender) {
    position.senders.push_back(
        {sender, sender->getOperand(sender->getNumOperands() - fromEnd)});
  };
  auto addReceiver = [&](ValueRange values) {
    position.receivers.push_back(values[values.size() - fromEnd]);
  };

  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    if (argument && argument.getOwner() == loop.getBeforeBody()) {
      addSender(loop);
      addSender(loop.getYieldOp());
      addReceiver(loop.getBeforeArguments());
    } else {
      addSender(loop.getConditionOp());
      addReceiver(loop.getAfterArguments());
      addReceiver(loop.getResults());
    }
    return position;
  }
  if (isa<scf::ForOp, affine::AffineForOp>(op)) {
    addSender(op);
    addReceiver(op->getRegion(0).getArguments());
  } else if (!isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp,
                  affine::AffineIfOp, memref::AllocaScopeOp>(op)) {
    return std::nullopt;
  }
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.back().hasTrait<OpTrait::ReturnLike>())
        addSender(&block.back());
  addReceiver(op->getResults());
  return position;
}
