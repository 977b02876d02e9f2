// Which loops of a module get checkpoints, and how many they can use.

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Sizes/TripCounts.h"
#include "Conversion/Tapes/BinomialSchedule.h"
#include "Conversion/Tapes/Revolve.h"
#include "Conversion/Tapes/Simplify.h"
#include "Conversion/Tapes/Tape.h"
#include "Dialect/Marks.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-tapes"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

/// A lower bound on the bytes of one checkpoint.
static int64_t minCheckpointBytes(const Replay &replay) {
  scf::ForOp loop = replay.sweep.forward;
  SmallVector<Value> state = replay.stateBuffers;
  llvm::append_range(state, loop.getInits());
  // Each checkpoint has at least the number of its step.
  int64_t bytes = sizeof(int64_t);
  for (Value part : state)
    bytes += staticBytes(part.getType(), DataLayout::closest(loop)).value_or(0);
  return bytes;
}

int64_t berth::maxUsefulCheckpoints(ModuleOp module, int64_t bytes) {
  int64_t maximum = 0;
  for (const FunctionReplays &function : findReplays(module)) {
    for (const Replay &replay : function.replays) {
      if (!replay.isPossible())
        continue;
      int64_t useful = std::max<int64_t>(1, bytes / minCheckpointBytes(replay));
      // The state before the last step needs no checkpoint.
      scf::ForOp loop = replay.sweep.forward;
      if (std::optional<APInt> steps = loop.getStaticTripCount())
        useful = std::min<uint64_t>(
            useful, std::max<uint64_t>(2, steps->getLimitedValue()) - 1);
      maximum = std::max(maximum, useful);
    }
  }
  return maximum;
}

void berth::reportUnreplayable(ModuleOp module) {
  SmallVector<Operation *> reported;
  auto report = [&](Operation *loop, SweepObstacle obstacle) {
    if (llvm::any_of(reported,
                     [&](Operation *outer) { return outer->isAncestor(loop); }))
      return;
    reported.push_back(loop);
    emitError(loop->getLoc(), "this loop cannot be replayed from checkpoints, "
                              "so its tape stays whole: ")
        .append(obstacle.reason)
        .attachNote(obstacle.op->getLoc())
        .append("because of this '", obstacle.op->getName(), "'");
  };
  constexpr StringLiteral isNoFor =
      "it is no 'for' loop, so its steps are not known before it starts";
  for (auto &[function, replays] : findReplays(module)) {
    for (const Replay &replay : replays)
      if (!replay.isPossible())
        report(replay.sweep.forward, *replay.sweep.obstacle);
    FlowGraph graph(function);
    for (PushOp push : opsIn<PushOp>(function)) {
      if (push->getParentOfType<scf::ForOp>() ||
          !graph.mayRepeat(push, push.getTape().getParentRegion()))
        continue;
      if (auto loop = push->getParentOfType<LoopLikeOpInterface>())
        report(loop, {loop, isNoFor});
      else
        report(push, {push->getBlock()->getTerminator(), isNoFor});
    }
  }
}

/// A bound on the steps of `loop` in one call, if it runs at most once in that.
static std::optional<int64_t>
maxStepsOf(scf::ForOp loop, const FlowGraph &graph, SizeAnalysis &sizes) {
  SizeExpr runs =
      executionCountOf(loop, &graph.function().front(), graph, sizes).upper;
  SizeExpr steps = maxTripCountOf(loop, sizes);
  if (!runs || runs.asConstant() != 1 || !steps)
    return std::nullopt;
  return sizes.maximumOf(steps);
}

static void checkpointLoops(FunctionOpInterface function,
                            ArrayRef<Replay> replays, int64_t checkpoints,
                            const CompileOptions &options) {
  FlowGraph graph(function);
  SizeAnalysis sizes(function, statedBoundsOf(function, options));
  SmallVector<std::pair<const Replay *, std::optional<int64_t>>> chosen;
  for (const Replay &replay : replays) {
    LDBG_OS([&](raw_ostream &out) { replay.print(out); });
    if (replay.isPossible())
      chosen.emplace_back(&replay,
                          maxStepsOf(replay.sweep.forward, graph, sizes));
  }
  if (chosen.empty())
    return;

  SmallVector<IndexVariable> variables;
  std::optional<int64_t> forwardSteps = 0;
  for (auto [replay, steps] : chosen) {
    int64_t useful =
        steps ? std::clamp<int64_t>(*steps - 1, 1, checkpoints) : checkpoints;
    CheckpointedLoop loop = insertCheckpoints(*replay, useful, options.policy);
    llvm::append_range(variables, loop.variables);
    if (!steps)
      forwardSteps.reset();
    else if (forwardSteps && *steps > 0)
      *forwardSteps +=
          minAdvancesFor(*steps, useful) + 1 + (loop.runsOwnStep ? *steps : 0);
  }
  for (const IndexVariable &variable : variables)
    variable.promote();
  simplifyDirectTapes(function);
  marks::checkpoints.set(function, checkpoints);
  if (forwardSteps)
    marks::forwardSteps.set(function, *forwardSteps);
}

void berth::checkpoint(ModuleOp module, const CompileOptions &options,
                       int64_t checkpoints) {
  for (auto &[function, replays] : findReplays(module))
    checkpointLoops(function, replays, checkpoints, options);
}

#undef DEBUG_TYPE
