#include "Conversion/Sequences/Runtime/RefCounts.h"

#include "Analysis/FlowGraph.h"
#include "Analysis/Tasks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth::sequence;

namespace {
/// An op that needs the value alive.
struct RefUse {
  Operation *op;
  bool consumes = false;
  /// The successor of `op` that the value is passed to, if any.
  std::optional<unsigned> successor = std::nullopt;
};

class RefCountInserter {
public:
  explicit RefCountInserter(const RefCountedValue &counted)
      : counted(counted), builder(counted.value.getContext()) {}

  /// Balances the one reference that `start` gets, after `definition` or else
  /// on entry, over the blocks of its region in which the value is live.
  LogicalResult countFrom(Block *start, Operation *definition,
                          ArrayRef<RefUse> uses) {
    FailureOr<SmallVector<RefUse>> own = giveToTasks(start->getParent(), uses);
    if (failed(own))
      return failure();
    llvm::MapVector<Block *, SmallVector<RefUse>> usesIn;
    usesIn[start];
    for (RefUse use : *own)
      usesIn[start->getParent()->findAncestorBlockInRegion(*use.op->getBlock())]
          .push_back(use);
    SetVector<Block *> live(llvm::from_range, llvm::make_first_range(usesIn));
    for (size_t i = 1; i < live.size(); ++i)
      live.insert_range(live[i]->getPredecessors());
    auto isLiveIn = [&](Block *block) {
      return block != start && live.contains(block);
    };

    for (Block *block : live) {
      ArrayRef<RefUse> here = usesIn[block];
      Operation *last = nullptr;
      for (RefUse use : here)
        if (Operation *op = block->findAncestorOpInBlock(*use.op);
            !last || last->isBeforeInBlock(op))
          last = op;
      if (llvm::any_of(block->getSuccessors(), isLiveIn) ||
          (last && last->getNumSuccessors())) {
        countOnEdges(block->getTerminator(), here, isLiveIn);
      } else if (!last) {
        builder.setInsertionPoint(definition ? definition->getNextNode()
                                             : &block->front());
        counted.writeRelease(builder);
      } else if (failed(endLifeAt(last, here))) {
        return failure();
      }
    }
    return success();
  }

private:
  /// A task may run after all other uses, so it gets a reference of its own and
  /// releases that. Returns `uses`, with each task in place of the uses in it.
  FailureOr<SmallVector<RefUse>> giveToTasks(Region *scope,
                                             ArrayRef<RefUse> uses) {
    SmallVector<RefUse> outside;
    llvm::MapVector<Operation *, SmallVector<RefUse>> inTasks;
    for (RefUse use : uses) {
      Operation *task = nullptr;
      for (Operation *op = use.op; op->getParentRegion() != scope;) {
        op = op->getParentOp();
        if (berth::isTask(op))
          task = op;
      }
      if (task)
        inTasks[task].push_back(use);
      else
        outside.push_back(use);
    }
    for (auto &[task, inside] : inTasks) {
      if (!berth::runsOnce(task))
        return emitError(task->getLoc())
               << "Berth cannot tell until when '" << task->getName()
               << "' uses a sequence or a tape; read its elements before that "
                  "op";
      if (failed(countFrom(&task->getRegion(0).front(), nullptr, inside)))
        return failure();
      outside.push_back({task, /*consumes=*/true});
    }
    return outside;
  }

  void retainIfConsumed(RefUse use) {
    if (!use.consumes)
      return;
    if (use.successor)
      setInsertionPointOnEdge(use.op, *use.successor);
    else
      builder.setInsertionPoint(use.op);
    counted.writeRetain(builder);
  }

  /// Sets the builder to a place that only this edge reaches, and that comes
  /// before any release of what the edge passes.
  void setInsertionPointOnEdge(Operation *branch, unsigned number) {
    Block *target = branch->getSuccessor(number);
    if (branch->getNumSuccessors() == 1)
      return builder.setInsertionPoint(branch);
    if (target->getSinglePredecessor() && target->args_empty())
      return builder.setInsertionPointToStart(target);
    Block *between = builder.createBlock(
        target, target->getArgumentTypes(),
        SmallVector<Location>(target->getNumArguments(), branch->getLoc()));
    branch->setSuccessor(between, number);
    builder.setInsertionPoint(cf::BranchOp::create(
        builder, branch->getLoc(), target, between->getArguments()));
  }

  /// Gives each successor of `branch` a reference for each time that the value
  /// is passed to it, and one more if the value is live there.
  void countOnEdges(Operation *branch, ArrayRef<RefUse> uses,
                    function_ref<bool(Block *)> isLiveIn) {
    for (RefUse use : uses)
      if (use.op != branch)
        retainIfConsumed(use);
    auto forwarder = dyn_cast<BranchOpInterface>(branch);
    for (unsigned number : llvm::seq(branch->getNumSuccessors())) {
      int64_t needed = isLiveIn(branch->getSuccessor(number));
      if (forwarder)
        needed += llvm::count(
            forwarder.getSuccessorOperands(number).getForwardedOperands(),
            counted.value);
      if (needed != 1)
        setInsertionPointOnEdge(branch, number);
      if (needed == 0)
        counted.writeRelease(builder);
      for (; needed > 1; --needed)
        counted.writeRetain(builder);
    }
  }

  /// Each region of a branch gets the reference, so that its own last use can
  /// take it over.
  LogicalResult countInRegions(Operation *branch, ArrayRef<RefUse> uses) {
    for (Region &region : branch->getRegions()) {
      if (region.empty()) {
        builder.createBlock(&region);
        builder.clone(*branch->getRegion(0).front().getTerminator());
      }
      if (failed(countFrom(&region.front(), nullptr,
                           llvm::filter_to_vector(uses, [&](RefUse use) {
                             return region.isAncestor(
                                 use.op->getParentRegion());
                           }))))
        return failure();
    }
    return success();
  }

  /// Gives up the value's reference at `last`, the last op of a block that
  /// needs it. `uses` are all those in that block.
  LogicalResult endLifeAt(Operation *last, ArrayRef<RefUse> uses) {
    SmallVector<RefUse> within;
    for (RefUse use : uses) {
      if (last->isAncestor(use.op))
        within.push_back(use);
      else
        retainIfConsumed(use);
    }
    if (isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp,
            affine::AffineIfOp>(last))
      return countInRegions(last, within);
    bool moves = llvm::all_of(
        within, [&](RefUse use) { return use.op == last && use.consumes; });
    for (RefUse use : ArrayRef(within).drop_front(moves ? 1 : 0))
      retainIfConsumed(use);
    if (moves)
      return success();
    if (berth::endsBlock(last))
      return emitError(last->getLoc())
             << "Berth cannot free a sequence after '" << last->getName()
             << "', which uses it last; read its elements before that op";
    builder.setInsertionPointAfter(last);
    counted.writeRelease(builder);
    return success();
  }

  const RefCountedValue &counted;
  OpBuilder builder;
};
} // namespace

static std::optional<unsigned> successorNumberOf(OpOperand &use) {
  if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner()))
    for (unsigned number : llvm::seq(branch->getNumSuccessors()))
      for (OpOperand &passed :
           branch.getSuccessorOperands(number).getMutableForwardedOperands())
        if (&passed == &use)
          return number;
  return std::nullopt;
}

LogicalResult berth::sequence::insertRefCounts(const RefCountedValue &counted) {
  Value value = counted.value;
  SmallVector<RefUse> uses;
  for (OpOperand &use : value.getUses())
    uses.push_back(
        {use.getOwner(), counted.isConsumed(use), successorNumberOf(use)});
  for (Operation *borrower : counted.borrowers)
    uses.push_back({borrower});
  return RefCountInserter(counted).countFrom(value.getParentBlock(),
                                             value.getDefiningOp(), uses);
}
