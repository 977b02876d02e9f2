#include "Conversion/Sequences/Counts.h"

#include "Analysis/FlowGraph.h"
#include "Analysis/Tasks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth::sequence;

namespace {
struct Use {
  Operation *op;
  bool consumes = false;
  /// The successor of `op` that it is passed to, if any.
  std::optional<unsigned> edge = std::nullopt;
};

class Counter {
public:
  explicit Counter(const Counted &counted)
      : counted(counted), builder(counted.value.getContext()) {}

  /// The count is handed to `home`, after `maker` or else at its start.
  LogicalResult settle(Block *home, Operation *maker, ArrayRef<Use> uses) {
    FailureOr<SmallVector<Use>> own = giveToTasks(home->getParent(), uses);
    if (failed(own))
      return failure();
    llvm::MapVector<Block *, SmallVector<Use>> usesIn;
    usesIn[home];
    for (Use use : *own)
      usesIn[home->getParent()->findAncestorBlockInRegion(*use.op->getBlock())]
          .push_back(use);
    SetVector<Block *> live(llvm::from_range, llvm::make_first_range(usesIn));
    for (size_t i = 1; i < live.size(); ++i)
      live.insert_range(live[i]->getPredecessors());
    auto isLiveIn = [&](Block *block) {
      return block != home && live.contains(block);
    };

    for (Block *block : live) {
      ArrayRef<Use> here = usesIn[block];
      Operation *last = nullptr;
      for (Use use : here)
        if (Operation *op = block->findAncestorOpInBlock(*use.op);
            !last || last->isBeforeInBlock(op))
          last = op;
      if (llvm::any_of(block->getSuccessors(), isLiveIn) ||
          (last && last->getNumSuccessors())) {
        leave(block->getTerminator(), here, isLiveIn);
      } else if (!last) {
        builder.setInsertionPoint(maker ? maker->getNextNode()
                                        : &block->front());
        counted.release(builder);
      } else if (failed(endAt(last, here))) {
        return failure();
      }
    }
    return success();
  }

private:
  /// A task may run after all other uses, so it gets a count of its own and
  /// releases that. Gives `uses`, with each task in the place of those in it.
  FailureOr<SmallVector<Use>> giveToTasks(Region *scope, ArrayRef<Use> uses) {
    SmallVector<Use> outside;
    llvm::MapVector<Operation *, SmallVector<Use>> inTasks;
    for (Use use : uses) {
      Operation *task = nullptr;
      for (Operation *op = use.op; op->getParentRegion() != scope;)
        if (op = op->getParentOp(); berth::isTask(op))
          task = op;
      (task ? inTasks[task] : outside).push_back(use);
    }
    for (auto &[task, inside] : inTasks) {
      if (!berth::runsOnce(task))
        return emitError(task->getLoc())
               << "Berth cannot tell until when '" << task->getName()
               << "' uses a sequence or a tape; read its elements before that "
                  "op";
      if (failed(settle(&task->getRegion(0).front(), nullptr, inside)))
        return failure();
      outside.push_back({task, /*consumes=*/true});
    }
    return outside;
  }

  void retainFor(Use use) {
    if (!use.consumes)
      return;
    if (use.edge)
      moveToEdge(use.op, *use.edge);
    else
      builder.setInsertionPoint(use.op);
    counted.retain(builder);
  }

  /// Sets the builder to a place that only this edge reaches, and that comes
  /// before any release of what it passes.
  void moveToEdge(Operation *branch, unsigned number) {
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

  void leave(Operation *branch, ArrayRef<Use> uses,
             function_ref<bool(Block *)> isLiveIn) {
    for (Use use : uses)
      if (use.op != branch)
        retainFor(use);
    auto passing = dyn_cast<BranchOpInterface>(branch);
    for (unsigned number : llvm::seq(branch->getNumSuccessors())) {
      int64_t needed = isLiveIn(branch->getSuccessor(number));
      if (passing)
        needed += llvm::count(
            passing.getSuccessorOperands(number).getForwardedOperands(),
            counted.value);
      if (needed != 1)
        moveToEdge(branch, number);
      if (needed == 0)
        counted.release(builder);
      for (; needed > 1; --needed)
        counted.retain(builder);
    }
  }

  /// Each region of a branch gets the count, so that its own last use can move.
  LogicalResult enter(Operation *branch, ArrayRef<Use> uses) {
    for (Region &region : branch->getRegions()) {
      if (region.empty()) {
        builder.createBlock(&region);
        builder.clone(*branch->getRegion(0).front().getTerminator());
      }
      if (failed(settle(&region.front(), nullptr,
                        llvm::filter_to_vector(uses, [&](Use use) {
                          return region.isAncestor(use.op->getParentRegion());
                        }))))
        return failure();
    }
    return success();
  }

  LogicalResult endAt(Operation *last, ArrayRef<Use> uses) {
    SmallVector<Use> within;
    for (Use use : uses)
      last->isAncestor(use.op) ? within.push_back(use) : retainFor(use);
    if (isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp,
            affine::AffineIfOp>(last))
      return enter(last, within);
    bool moves = llvm::all_of(
        within, [&](Use use) { return use.op == last && use.consumes; });
    for (Use use : ArrayRef(within).drop_front(moves))
      retainFor(use);
    if (moves)
      return success();
    if (berth::endsBlock(last))
      return emitError(last->getLoc())
             << "Berth cannot free a sequence after '" << last->getName()
             << "', which uses it last; read its elements before that op";
    builder.setInsertionPointAfter(last);
    counted.release(builder);
    return success();
  }

  const Counted &counted;
  OpBuilder builder;
};
} // namespace

static std::optional<unsigned> edgeOf(OpOperand &use) {
  if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner()))
    for (unsigned number : llvm::seq(branch->getNumSuccessors()))
      for (OpOperand &passed :
           branch.getSuccessorOperands(number).getMutableForwardedOperands())
        if (&passed == &use)
          return number;
  return std::nullopt;
}

LogicalResult berth::sequence::count(const Counted &counted) {
  Value value = counted.value;
  SmallVector<Use> uses;
  for (OpOperand &use : value.getUses())
    uses.push_back({use.getOwner(), counted.isConsumed(use), edgeOf(use)});
  for (Operation *borrower : counted.borrowers)
    uses.push_back({borrower});
  return Counter(counted).settle(value.getParentBlock(), value.getDefiningOp(),
                                 uses);
}
