#include "Conversion/Tapes/Decision.h"

#include "Analysis/Labels.h"
#include "Analysis/Sizes/TripCounts.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

/// The most values for which a tape gets room if their pushes may not happen.
/// A loop that stops early may have a bound that no run comes near.
constexpr int64_t maxUncertainDepth = int64_t(1) << 23;

void TapeDecision::print(raw_ostream &out) const {
  for (const TapeStorage &tape : tapes) {
    out << "  " << labelOf(tape.create);
    switch (tape.kind) {
    case TapeStorage::Kind::Flat:
      out << " is flat, with a depth of " << tape.depth << '\n';
      break;
    case TapeStorage::Kind::Counted:
      out << " is only counted: no value that is popped is used\n";
      break;
    case TapeStorage::Kind::Unbounded:
      out << " grows in chunks: its depth is not known on entry\n";
      break;
    case TapeStorage::Kind::PassedOn:
      out << " grows in chunks: it is passed on\n";
      break;
    }
  }
  for (auto [buffer, each] : slots)
    out << "  " << labelOf(buffer) << " has " << each.count << " slots of "
        << each.bytesEach << " bytes\n";
  if (!keeperReason.empty())
    for (Value buffer : pushed.buffers)
      out << "  " << labelOf(buffer) << " is kept on the heap: " << keeperReason
          << '\n';
  if (!pushed.unownedPushes.empty())
    out << "  the pushed buffers cannot be followed, and are left alone\n";
}

/// A bound on the number of pushes; null if none is known on entry.
static SizeExpr maxDepthOf(CreateOp create, const FlowGraph &graph,
                           SizeAnalysis &sizes) {
  SizeExpr depth = sizes.context().constant(0);
  for (Operation *op : create->getUsers()) {
    if (!isa<PushOp>(op))
      continue;
    ExecutionCount runs =
        executionCountOf(op, create->getBlock(), graph, sizes);
    if (!runs.upper || (!runs.isExact && runs.upper.asConstant().value_or(0) >
                                             maxUncertainDepth))
      return {};
    depth = depth + runs.upper;
  }
  return depth;
}

static TapeStorage decideStorage(CreateOp create, const FlowGraph &graph,
                                 SizeAnalysis &sizes) {
  if (!isDirect(create))
    return {create, TapeStorage::Kind::PassedOn};
  // The index of the top cannot be carried through an unordered region.
  if (llvm::any_of(create->getUsers(), [&](Operation *op) {
        return graph.nearestUnorderedParentOf(op) !=
               graph.nearestUnorderedParentOf(create);
      }))
    return {create, TapeStorage::Kind::Unbounded};
  if (llvm::all_of(create->getUsers(), std::mem_fn(&Operation::use_empty)))
    return {create, TapeStorage::Kind::Counted};
  if (SizeExpr depth = maxDepthOf(create, graph, sizes))
    return {create, TapeStorage::Kind::Flat, depth};
  return {create, TapeStorage::Kind::Unbounded};
}

/// Whether a tape of memrefs that is made in a loop gets a push after a pop.
/// Placement would take what is popped for an earlier instance of what is then
/// pushed, and leave the slots out of the arena.
static bool isRefilledInLoop(CreateOp create, const FlowGraph &graph) {
  Point firstPop = std::numeric_limits<Point>::max(), lastPush = 0;
  for (Operation *op : create->getUsers()) {
    if (isa<PopOp>(op))
      firstPop = std::min(firstPop, graph.pointsOf(op).first);
    else
      lastPush = std::max(lastPush, graph.pointsOf(op).first);
  }
  return isa<MemRefType>(valueTypeOf(create)) && firstPop < lastPush &&
         graph.mayRepeat(create, &graph.function()->getRegion(0));
}

/// Fills in `decision.slots`, or returns why the buffers need a keeper.
static StringRef decideSlots(TapeDecision &decision, const FunctionModel &model,
                             const CompileOptions &options) {
  const FlowGraph &graph = *model.graph;
  DenseSet<Value> flat;
  bool areAllInArena = options.level != OptLevel::O0 && !model.recursive;
  for (TapeStorage tape : decision.tapes) {
    if (tape.isChunked())
      continue;
    flat.insert(tape.create);
    areAllInArena &= !isRefilledInLoop(tape.create, graph);
  }
  // Placement follows a buffer through a flat tape, but not through chunks.
  for (PushOp push : opsIn<PushOp>(decision.function))
    if (isa<MemRefType>(push.getValue().getType()) &&
        !flat.contains(push.getTape()))
      return "a tape of buffers is not flat";
  if (decision.pushed.sharesKeeper())
    return "a tape of buffers passes through a call";

  Block *scope = decision.pushed.scope;
  for (Value buffer : decision.pushed.buffers) {
    Operation *op = buffer.getDefiningOp();
    std::optional<TapedSlots> slots =
        slotsFor(buffer, scope, graph, *decision.sizes, options.policy);
    areAllInArena &=
        !graph.unorderedParentOf(op) && (slots || isa<memref::AllocaOp>(op));
    if (!graph.mayRepeat(op, scope->getParent()))
      continue;
    if (!slots)
      return "the instances of a pushed buffer have no useful bound";
    decision.slots.emplace_back(buffer, *slots);
  }
  // Placement cannot tell a view of slots from a buffer that it must free.
  if (!decision.slots.empty() && !areAllInArena)
    return "a pushed buffer may lie outside the arena";
  return {};
}

std::vector<TapeDecision> tape::decideTapes(ModuleOp module,
                                            const CompileOptions &options) {
  Program program(module);
  ForwardAliasAnalysis aliases(program);
  std::vector<TapeDecision> decisions;
  for (const TapeCallGroup &group : findCallGroups(module, program)) {
    for (auto [model, pushed] :
         llvm::zip(group, findPushedBuffers(group, program, aliases))) {
      TapeDecision &decision = decisions.emplace_back();
      decision.function = model->function;
      decision.pushed = std::move(pushed);
      decision.sizes = std::make_unique<SizeAnalysis>(
          model->function, statedBoundsOf(model->function, options));
      for (CreateOp create : opsIn<CreateOp>(model->function))
        decision.tapes.push_back(
            decideStorage(create, *model->graph, *decision.sizes));
      decision.keeperReason = decideSlots(decision, *model, options);
      if (!decision.keeperReason.empty())
        decision.slots.clear();
    }
  }
  return decisions;
}
