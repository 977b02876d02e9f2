// Decides for each tape whether it is flat, and for each buffer on one where it
// is built. Then rewrites.

#include "Builders/Duplicate.h"
#include "Conversion/Tapes/Buffers.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

/// A tape is given room for pushes that may not happen up to this many values.
constexpr int64_t maxUnsureDepth = int64_t(1) << 23;

namespace {
struct Decision {
  /// The flat tapes, each with a formula for its depth, or null if it only
  /// counts.
  SmallVector<std::pair<CreateOp, Value>> flat;
  Buffers buffers;
  SmallVector<std::pair<Value, Slots>> inSlots;
  SmallVector<Value> inKeeper;
};
} // namespace

static bool isOnlyCounted(CreateOp create, const FlowGraph &graph) {
  return llvm::all_of(create->getUsers(), [&](Operation *op) {
    return op->use_empty() && graph.nearestUnorderedParentOf(op) ==
                                  graph.nearestUnorderedParentOf(create);
  });
}

/// It is at most the number of pushes. Null if that is not known on entry.
static Value depthOf(CreateOp create, Trips &trips) {
  Value depth = trips.formulas.constant(0);
  for (Operation *op : create->getUsers()) {
    if (trips.graph.nearestUnorderedParentOf(op) !=
        trips.graph.nearestUnorderedParentOf(create))
      return {};
    if (!isa<PushOp>(op))
      continue;
    Trips::Runs runs = trips.runsOf(op, create->getBlock());
    // A loop that stops early may have a bound that no run comes near.
    if (!runs.most ||
        (!runs.isExact && getConstantIntValue(runs.most) > maxUnsureDepth))
      return {};
    depth = trips.formulas.make<arith::AddIOp>(depth, runs.most);
  }
  return depth;
}

/// Whether a tape of memrefs gets a push after a pop. In a loop, Place would
/// take what is popped for an earlier instance of what is then pushed.
static bool isRefilled(CreateOp create, const FlowGraph &graph) {
  Point firstPop = std::numeric_limits<Point>::max(), lastPush = 0;
  for (Operation *op : create->getUsers()) {
    if (isa<PopOp>(op))
      firstPop = std::min(firstPop, graph.pointsOf(op).first);
    else
      lastPush = std::max(lastPush, graph.pointsOf(op).first);
  }
  return isa<MemRefType>(valueTypeOf(create)) && firstPop < lastPush;
}

/// Place cannot tell a view of slots from a buffer that it must free. So if any
/// allocation needs slots, all must be sure to be in the arena.
static bool findSlots(Decision &decision, Trips &trips, const Policy &policy,
                      bool hasArena) {
  Block *home = decision.buffers.home;
  for (CreateOp create : llvm::make_first_range(decision.flat))
    hasArena &=
        !isRefilled(create, trips.graph) ||
        !trips.graph.mayRepeat(create, &trips.graph.function()->getRegion(0));
  for (Value made : decision.buffers.made) {
    bool runsOnce =
        !trips.graph.mayRepeat(made.getDefiningOp(), home->getParent());
    std::optional<Slots> slots = slotsFor(made, home, trips, policy);
    hasArena &= !trips.graph.unorderedParentOf(made.getDefiningOp()) &&
                (slots || made.getDefiningOp<memref::AllocaOp>());
    if (!runsOnce && !slots)
      return false;
    if (!runsOnce)
      decision.inSlots.emplace_back(made, *slots);
  }
  return hasArena || decision.inSlots.empty();
}

static Decision decide(FunctionOpInterface function, Buffers buffers,
                       bool hasArena, Trips &trips,
                       const CompileOptions &options) {
  Decision decision;
  decision.buffers = std::move(buffers);
  DenseSet<Value> flat;
  for (CreateOp create : opsIn<CreateOp>(function)) {
    if (!isDirect(create))
      continue;
    bool onlyCounts = isOnlyCounted(create, trips.graph);
    Value depth = onlyCounts ? Value() : depthOf(create, trips);
    if (onlyCounts || depth) {
      decision.flat.emplace_back(create, depth);
      flat.insert(create);
    }
  }
  if (options.level != OptLevel::O0)
    for (CreateOp create : opsIn<CreateOp>(function))
      if (!flat.contains(create))
        emitRemark(create.getLoc())
            << "this " << create.getType() << " grows on the heap: "
            << (isDirect(create)
                    ? "its depth is not known on entry; push in "
                      "'for' loops whose bounds are"
                    : "it is passed on; push and pop it where it is "
                      "made, or in functions that can be inlined");

  // Place follows a buffer through a flat tape, but not through chunks.
  bool areInSight = llvm::all_of(opsIn<PushOp>(function), [&](PushOp push) {
    return !isa<MemRefType>(push.getValue().getType()) ||
           flat.contains(push.getTape());
  });
  if (!areInSight || decision.buffers.sharesKeeper() ||
      !findSlots(decision, trips, options.policy, hasArena)) {
    decision.inSlots.clear();
    decision.inKeeper = decision.buffers.made;
  }
  return decision;
}

static LogicalResult lower(FunctionOpInterface function, Buffers found,
                           bool hasArena, Chunks &chunks,
                           const CompileOptions &options) {
  const Policy &policy = options.policy;
  Trips trips(function, boundsOf(function, options));
  Decision decision =
      decide(function, std::move(found), hasArena, trips, options);
  Buffers &buffers = decision.buffers;
  for (Operation *free : buffers.frees)
    free->erase();
  bool needsKeeper = !decision.inKeeper.empty() || buffers.sharesKeeper();
  if (needsKeeper || !decision.inSlots.empty()) {
    for (OpOperand *use : buffers.returned) {
      Writer writer(use->getOwner());
      if (Value copy = duplicate(writer, writer.getLoc(), use->get(), policy))
        use->set(copy);
    }
  }
  Value keeper;
  if (buffers.isGivenKeeper)
    keeper = chunks.takeKeeper(function);
  else if (needsKeeper)
    keeper = chunks.openKeeper(buffers.home);
  for (Operation *call : buffers.calls)
    call->insertOperands(call->getNumOperands(), keeper);
  for (Value made : decision.inKeeper)
    buildInKeeper(made, keeper, chunks);
  SmallVector<Value> counters;
  for (auto [alloc, slots] : decision.inSlots)
    counters.push_back(buildInSlots(alloc, slots, buffers.home, policy));
  llvm::for_each(counters, promoteCounter);
  for (auto [create, depth] : decision.flat) {
    for (Operation *user : create->getUsers())
      buffers.unkept.erase(user);
    flatten(create, depth, policy);
  }
  return chunks.lower(function, buffers.unkept);
}

LogicalResult berth::lowerTapes(ModuleOp module,
                                const CompileOptions &options) {
  std::vector<std::tuple<FunctionOpInterface, Buffers, bool>> functions;
  {
    Program program(module);
    Spreads spreads(program);
    for (const Group &group : groupsOf(module, program))
      for (auto [model, buffers] :
           llvm::zip(group, findBuffers(group, spreads)))
        functions.emplace_back(model->function, std::move(buffers),
                               options.level != OptLevel::O0 &&
                                   !model->recursive);
  }
  std::map<Operation *, Chunks> chunks;
  for (auto &[function, buffers, hasArena] : functions) {
    auto parent = cast<ModuleOp>(function->getParentOp());
    if (failed(lower(
            function, std::move(buffers), hasArena,
            chunks.try_emplace(parent, parent, options.policy).first->second,
            options)))
      return failure();
  }
  return sequence::retypeAsCells(module, llvm::IsaPred<CreateOp, PushOp, PopOp>,
                                 llvm::IsaPred<TapeType>);
}
