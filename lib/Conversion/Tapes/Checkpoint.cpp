// Which loops of a module get checkpoints, and how many they can use.

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Conversion/Tapes/Revolve.h"
#include "Conversion/Tapes/Schedule.h"
#include "Dialect/Marks.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

static void
forEachReplay(ModuleOp module,
              function_ref<void(FunctionOpInterface, ArrayRef<Replay>)> visit) {
  SmallVector<std::pair<FunctionOpInterface, SmallVector<Replay, 0>>, 0> all;
  {
    Program program(module);
    Spreads spreads(program);
    for (const FunctionModel &model : program.functions())
      if (!opsIn<PushOp>(model.function).empty())
        all.emplace_back(model.function, findReplays(model, spreads));
  }
  for (auto &[function, replays] : all)
    visit(function, replays);
}

int64_t berth::mostCheckpoints(ModuleOp module, int64_t bytes) {
  int64_t most = 0;
  forEachReplay(module, [&](FunctionOpInterface, ArrayRef<Replay> replays) {
    for (const Replay &replay : replays) {
      scf::ForOp loop = replay.sweep.forward;
      if (replay.sweep.obstacle)
        continue;
      // Each has at least the number of its step.
      int64_t each = 8;
      SmallVector<Value> parts = replay.changed;
      llvm::append_range(parts, loop.getInits());
      for (Value part : parts)
        if (isMemRef(part))
          each += staticBytes(part.getType(), DataLayout::closest(loop))
                      .value_or(0);
      int64_t useful = std::max<int64_t>(1, bytes / each);
      if (std::optional<APInt> steps = loop.getStaticTripCount())
        useful = std::min<uint64_t>(
            useful, std::max<uint64_t>(2, steps->getLimitedValue()) - 1);
      most = std::max(most, useful);
    }
  });
  return most;
}

void berth::reportUnreplayable(ModuleOp module) {
  SetVector<Operation *> reported;
  auto report = [&](Operation *loop, Operation *cause, StringRef reason) {
    if (llvm::any_of(reported,
                     [&](Operation *outer) { return outer->isAncestor(loop); }))
      return;
    reported.insert(loop);
    emitError(loop->getLoc(), "this loop cannot be replayed from checkpoints, "
                              "so its tape stays whole: ")
        .append(reason)
        .attachNote(cause->getLoc())
        .append("because of this '", cause->getName(), "'");
  };
  forEachReplay(module, [&](FunctionOpInterface function,
                            ArrayRef<Replay> replays) {
    for (const Replay &replay : replays)
      if (replay.sweep.obstacle)
        report(replay.sweep.forward, replay.sweep.obstacle,
               replay.sweep.reason);
    FlowGraph graph(function);
    for (PushOp push : opsIn<PushOp>(function)) {
      auto loop = push->getParentOfType<LoopLikeOpInterface>();
      if (!push->getParentOfType<scf::ForOp>() &&
          graph.mayRepeat(push, push.getTape().getParentRegion()))
        report(
            loop ? loop.getOperation() : push.getOperation(),
            loop ? loop.getOperation() : push->getBlock()->getTerminator(),
            "it is no 'for' loop, so its steps are not known before it starts");
    }
  });
}

static void checkpointLoops(FunctionOpInterface function,
                            ArrayRef<Replay> replays, int64_t checkpoints,
                            const CompileOptions &options) {
  SmallVector<std::pair<const Replay *, std::optional<int64_t>>> chosen;
  {
    Trips trips(function, boundsOf(function, options));
    for (const Replay &replay : replays) {
      if (replay.sweep.obstacle)
        continue;
      // Only the steps of a loop that runs once can be told.
      Value runs = trips.runsOf(replay.sweep.forward, &function.front()).most;
      Value count = trips.countOf(replay.sweep.forward, /*isExact=*/false);
      chosen.emplace_back(&replay, runs && isOneInteger(runs) && count
                                       ? trips.limits.maximumOf({count, -1})
                                       : std::nullopt);
    }
  }
  if (chosen.empty())
    return;
  SmallVector<Value> counters;
  std::optional<int64_t> all = 0;
  for (auto [replay, steps] : chosen) {
    int64_t useful =
        steps ? std::clamp<int64_t>(*steps - 1, 1, checkpoints) : checkpoints;
    auto [runsOwnStep, added] = revolve(*replay, useful, options.policy);
    llvm::append_range(counters, added);
    if (!steps)
      all.reset();
    else if (all && *steps > 0)
      *all += advancesFor(*steps, useful) + 1 + (runsOwnStep ? *steps : 0);
  }
  llvm::for_each(counters, promoteCounter);
  simplify(function);
  Builder builder(function.getContext());
  function->setAttr(marks::checkpoints, builder.getI64IntegerAttr(checkpoints));
  if (all)
    function->setAttr(marks::forwardSteps, builder.getI64IntegerAttr(*all));
}

void berth::checkpoint(ModuleOp module, const CompileOptions &options,
                       int64_t checkpoints) {
  forEachReplay(module,
                [&](FunctionOpInterface function, ArrayRef<Replay> replays) {
                  checkpointLoops(function, replays, checkpoints, options);
                });
}
