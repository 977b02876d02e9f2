#include "Conversion/Tapes/Simplify.h"

#include "Analysis/FlowGraph.h"
#include "Conversion/Tapes/Sweeps.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

static void forwardPush(PushOp push, PopOp pop) {
  pop.replaceAllUsesWith(push.getValue());
  pop.erase();
  push.erase();
}

/// Forwards to each pop the value that an earlier push in its block has left on
/// top. Returns whether there was any.
static bool forwardWithinBlocks(Value tape) {
  llvm::MapVector<Block *, SetVector<Operation *>> usersIn;
  for (Operation *op : tape.getUsers())
    for (; op != tape.getParentBlock()->getParentOp(); op = op->getParentOp())
      usersIn[op->getBlock()].insert(op);
  SmallVector<std::pair<PushOp, PopOp>> pairs;
  for (auto &[block, users] : usersIn) {
    SmallVector<Operation *> ordered = users.takeVector();
    llvm::sort(ordered, std::mem_fn(&Operation::isBeforeInBlock));
    SmallVector<PushOp> unpopped;
    for (Operation *op : ordered) {
      if (auto push = dyn_cast<PushOp>(op))
        unpopped.push_back(push);
      else if (isa<PopOp>(op) && !unpopped.empty())
        pairs.emplace_back(unpopped.pop_back_val(), cast<PopOp>(op));
      else
        unpopped.clear();
    }
  }
  for (auto [push, pop] : pairs)
    forwardPush(push, pop);
  return !pairs.empty();
}

/// Forwards the only push of a tape to its only pop, if each runs at most once
/// and the push dominates the pop. Returns whether it did.
static bool forwardOnlyPair(Value tape, const FlowGraph &graph,
                            const DominanceInfo &dominance) {
  SmallVector<Operation *> users(tape.getUsers());
  if (users.size() == 2 && isa<PopOp>(users[0]))
    std::swap(users[0], users[1]);
  auto runsOnce = [&](Operation *op) {
    return op->getBlock() == tape.getParentBlock() ||
           !graph.mayRepeat(op, tape.getParentRegion());
  };
  if (users.size() != 2 || !isa<PushOp>(users[0]) || !isa<PopOp>(users[1]) ||
      !llvm::all_of(users, runsOnce) ||
      !dominance.properlyDominates(users[0], users[1]))
    return false;
  forwardPush(cast<PushOp>(users[0]), cast<PopOp>(users[1]));
  return true;
}

static bool eraseIfNeverPopped(CreateOp create) {
  if (llvm::any_of(create->getUsers(), llvm::IsaPred<PopOp>))
    return false;
  for (Operation *push : llvm::to_vector(create->getUsers()))
    push->erase();
  create.erase();
  return true;
}

/// The innermost block that has all uses within it, and leaves the tape empty.
static Block *innermostBalancedBlock(Value tape, SizeAnalysis &sizes) {
  for (Operation *op = *tape.user_begin();
       op->getParentRegion() != tape.getParentRegion();
       op = op->getParentOp()) {
    Block *block = op->getBlock();
    if (llvm::all_of(tape.getUsers(),
                     [&](Operation *user) {
                       return block->findAncestorOpInBlock(*user);
                     }) &&
        areBalanced(tape, block, block, sizes))
      return block;
  }
  return nullptr;
}

void tape::simplifyDirectTapes(FunctionOpInterface function) {
  // A tape that was on another may be direct once that is forwarded.
  bool changed = true;
  while (changed) {
    changed = false;
    FlowGraph graph(function);
    DominanceInfo dominance(function);
    for (CreateOp create : opsIn<CreateOp>(function)) {
      if (!isDirect(create))
        continue;
      changed |= forwardWithinBlocks(create);
      changed |= forwardOnlyPair(create, graph, dominance);
      changed |= eraseIfNeverPopped(create);
    }
  }
  SizeAnalysis sizes(function);
  for (CreateOp create : opsIn<CreateOp>(function))
    if (Block *block =
            isDirect(create) ? innermostBalancedBlock(create, sizes) : nullptr)
      create->moveBefore(&block->front());
}
