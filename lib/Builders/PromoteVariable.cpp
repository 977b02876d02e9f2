#include "Builders/PromoteVariable.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

static Value addResult(Operation *op, Type type) {
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       op->getResultTypes(), op->getAttrs());
  state.addTypes(type);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *longer = OpBuilder(op).create(state);
  op->replaceAllUsesWith(longer->getResults().drop_back());
  op->erase();
  return longer->getResults().back();
}

namespace {
class Promoter {
public:
  Promoter(Operation *maker, function_ref<Value(Operation *)> storedBy)
      : maker(maker), storedBy(storedBy) {
    blocks.insert(maker->getBlock());
    for (Operation *user : maker->getUsers()) {
      for (Operation *op = user; op != maker->getParentOp();
           op = op->getParentOp()) {
        touching.insert(op);
        if (op != user && storedBy(user))
          storing.insert(op);
        if (op->getParentRegion() == maker->getParentRegion())
          blocks.insert(op->getBlock());
      }
    }
    for (size_t i = 1; i < blocks.size(); ++i)
      blocks.insert_range(blocks[i]->getPredecessors());
  }

  bool isPossible() const {
    auto passesAnything = [](Block *block) {
      return isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(block->back());
    };
    return llvm::all_of(storing,
                        llvm::IsaPred<scf::ForOp, scf::WhileOp, scf::IfOp,
                                      scf::IndexSwitchOp, affine::AffineForOp,
                                      affine::AffineIfOp>) &&
           llvm::all_of(llvm::drop_begin(blocks), [&](Block *block) {
             return llvm::all_of(block->getPredecessors(), passesAnything);
           });
  }

  void run(Value initial) {
    SmallVector<Value> first = {initial};
    for (Block *block : llvm::drop_begin(blocks))
      first.push_back(block->addArgument(initial.getType(), maker->getLoc()));
    for (auto [block, held] : llvm::zip(blocks, first)) {
      Value last = run(*block, held);
      for (auto [number, next] : llvm::enumerate(block->getSuccessors()))
        if (next != blocks.front() && blocks.contains(next))
          cast<BranchOpInterface>(block->back())
              .getSuccessorOperands(number)
              .append(last);
    }
    maker->erase();
  }

private:
  /// Rewrites `block`, and returns what the variable holds at the end of
  /// `block`.
  Value run(Block &block, Value held) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (!touching.erase(&op))
        continue;
      if (op.getNumRegions()) {
        held = enter(&op, held);
        continue;
      }
      if (op.getNumResults())
        op.getResult(0).replaceAllUsesWith(held);
      else if (Value stored = storedBy(&op))
        held = stored;
      op.erase();
    }
    return held;
  }

  Value enter(Operation *op, Value held) {
    bool changes = storing.erase(op);
    bool carries = changes && isa<LoopLikeOpInterface>(op);
    for (Region &region : op->getRegions()) {
      if (region.empty() && changes) {
        OpBuilder builder(op);
        builder.createBlock(&region);
        Operation *yield = op->getRegion(0).front().getTerminator();
        builder.create(yield->getLoc(), yield->getName().getIdentifier(), {});
      }
      for (Block &block : region) {
        Value last = run(
            block, carries ? block.addArgument(held.getType(), maker->getLoc())
                           : held);
        if (changes)
          block.back().insertOperands(block.back().getNumOperands(), last);
      }
    }
    if (auto loop = dyn_cast<affine::AffineForOp>(op); loop && carries)
      loop.getInitsMutable().append(held);
    else if (carries)
      op->insertOperands(op->getNumOperands(), held);
    return changes ? addResult(op, held.getType()) : held;
  }

  Operation *maker;
  function_ref<Value(Operation *)> storedBy;
  /// The block of `maker`, then those of its region that lead to a use.
  SetVector<Block *> blocks;
  /// The ops that are or have a use, and those that have a write within.
  DenseSet<Operation *> touching, storing;
};
} // namespace

LogicalResult
berth::promoteVariable(Operation *maker, Value initial,
                       function_ref<Value(Operation *)> storedBy) {
  Promoter promoter(maker, storedBy);
  if (!promoter.isPossible())
    return failure();
  promoter.run(initial);
  return success();
}
