#include "Conversion/Tapes/Sweeps.h"

#include "Analysis/Sizes/TripCounts.h"

#include <variant>

using namespace mlir;
using namespace berth;
using namespace berth::tape;

using EnclosingForOps = SmallVector<scf::ForOp, 2>;

/// The loops around each `Op` on `tape` within `block`. There are none if one
/// is within any other op.
template <typename Op>
static std::optional<SmallVector<EnclosingForOps>> nestsIn(Block *block,
                                                           Value tape) {
  SmallVector<EnclosingForOps> nests;
  for (Operation *op : tape.getUsers()) {
    if (!isa<Op>(op) || !block->findAncestorOpInBlock(*op))
      continue;
    EnclosingForOps &nest = nests.emplace_back();
    for (; op->getBlock() != block; op = op->getParentOp()) {
      auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
      if (!loop)
        return std::nullopt;
      nest.push_back(loop);
    }
  }
  return nests;
}

bool tape::areBalanced(Value tape, Block *pushing, Block *popping,
                       SizeAnalysis &sizes) {
  auto pushes = nestsIn<PushOp>(pushing, tape);
  auto pops = nestsIn<PopOp>(popping, tape);
  auto runEquallyOften = [&](const EnclosingForOps &a,
                             const EnclosingForOps &b) {
    return std::ranges::equal(a, b, [&](scf::ForOp x, scf::ForOp y) {
      return haveEqualTripCounts(x, y, sizes);
    });
  };
  return pushes && pops &&
         std::ranges::is_permutation(*pushes, *pops, runEquallyOften);
}

static bool onlyPops(Operation *loop, Value tape) {
  return llvm::none_of(tape.getUsers(), [&](Operation *user) {
    return loop->isAncestor(user) && isa<PushOp>(user);
  });
}

/// The loop that undoes `forward` on `tape`, or why there is none.
static std::variant<scf::ForOp, SweepObstacle>
findReverse(scf::ForOp forward, Value tape, SizeAnalysis &sizes) {
  bool isDirectTape = isDirect(tape);
  Operation *next = nullptr;
  for (Operation *user : tape.getUsers()) {
    if (!isDirectTape)
      return SweepObstacle{user, "its tape is passed on"};
    if (isa<PopOp>(user) && forward->isAncestor(user))
      return SweepObstacle{user, "it pops what was there before"};
    Operation *op = forward->getBlock()->findAncestorOpInBlock(*user);
    if (op && forward->isBeforeInBlock(op) &&
        (!next || op->isBeforeInBlock(next)))
      next = op;
  }
  auto reverse = dyn_cast_if_present<scf::ForOp>(next);
  if (!reverse || !onlyPops(reverse, tape) ||
      !haveEqualTripCounts(forward, reverse, sizes))
    return SweepObstacle{
        next ? next : tape.getDefiningOp(),
        "what uses its tape next is no loop beside it that only pops, "
        "with as many iterations"};
  if (!areBalanced(tape, forward.getBody(), reverse.getBody(), sizes))
    return SweepObstacle{reverse, "an iteration may not pop as many values as "
                                  "one of its own pushes"};
  return reverse;
}

SmallVector<Sweep> tape::findSweeps(FunctionOpInterface function,
                                    SizeAnalysis &sizes) {
  SmallVector<Sweep> sweeps;
  function.walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
    SetVector<Value> tapes;
    loop.walk([&](PushOp push) {
      if (loop.isDefinedOutsideOfLoop(push.getTape()))
        tapes.insert(push.getTape());
    });
    if (tapes.empty())
      return;
    Sweep &sweep = sweeps.emplace_back();
    sweep.forward = loop;
    for (Value tape : tapes) {
      auto found = findReverse(loop, tape, sizes);
      if (auto *obstacle = std::get_if<SweepObstacle>(&found)) {
        sweep.obstacle = *obstacle;
      } else if (!sweep.reverse ||
                 sweep.reverse == std::get<scf::ForOp>(found)) {
        sweep.reverse = std::get<scf::ForOp>(found);
        sweep.tapes.push_back(tape);
      }
    }
    if (sweep.reverse)
      sweep.obstacle.reset();
  });
  return sweeps;
}
