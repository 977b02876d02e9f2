// Rewrites of direct tapes that need no bound.

#include "Conversion/Tapes/Sweeps.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

static void forward(PushOp push, PopOp pop) {
  pop.replaceAllUsesWith(push.getValue());
  pop.erase();
  push.erase();
}

/// A pop takes what the last push before it in its block has left on top.
static bool forwardWithinBlocks(Value tape) {
  llvm::MapVector<Block *, SetVector<Operation *>> usersIn;
  for (Operation *op : tape.getUsers())
    for (; op != tape.getParentBlock()->getParentOp(); op = op->getParentOp())
      usersIn[op->getBlock()].insert(op);
  SmallVector<std::pair<PushOp, PopOp>> pairs;
  for (auto &[block, users] : usersIn) {
    SmallVector<Operation *> ordered = users.takeVector();
    llvm::sort(ordered, std::mem_fn(&Operation::isBeforeInBlock));
    SmallVector<PushOp> open;
    for (Operation *op : ordered) {
      if (auto push = dyn_cast<PushOp>(op))
        open.push_back(push);
      else if (isa<PopOp>(op) && !open.empty())
        pairs.emplace_back(open.pop_back_val(), cast<PopOp>(op));
      else
        open.clear();
    }
  }
  for (auto [push, pop] : pairs)
    forward(push, pop);
  return !pairs.empty();
}

/// The only push of a tape, and its only pop, if that always comes after it.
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
  forward(cast<PushOp>(users[0]), cast<PopOp>(users[1]));
  return true;
}

static bool eraseIfUnread(CreateOp create) {
  if (llvm::any_of(create->getUsers(), llvm::IsaPred<PopOp>))
    return false;
  for (Operation *push : llvm::to_vector(create->getUsers()))
    push->erase();
  create.erase();
  return true;
}

/// The innermost block that has all uses within it, and leaves the tape empty.
static Block *innermostHome(Value tape, Trips &trips) {
  for (Operation *op = *tape.user_begin();
       op->getParentRegion() != tape.getParentRegion();
       op = op->getParentOp()) {
    Block *block = op->getBlock();
    if (llvm::all_of(tape.getUsers(),
                     [&](Operation *user) {
                       return block->findAncestorOpInBlock(*user);
                     }) &&
        trips.areBalanced(tape, block, block))
      return block;
  }
  return nullptr;
}

void tape::simplify(FunctionOpInterface function) {
  // A tape that was on another may be direct once that is forwarded.
  for (bool changed = true; std::exchange(changed, false);) {
    FlowGraph graph(function);
    DominanceInfo dominance(function);
    for (CreateOp create : opsIn<CreateOp>(function)) {
      if (!isDirect(create))
        continue;
      changed |= forwardWithinBlocks(create);
      changed |= forwardOnlyPair(create, graph, dominance);
      changed |= eraseIfUnread(create);
    }
  }
  Trips trips(function);
  for (CreateOp create : opsIn<CreateOp>(function))
    if (Block *home = isDirect(create) ? innermostHome(create, trips) : nullptr)
      create->moveBefore(&home->front());
}
