// Decides which buffers go in an arena, which we free, and which we must leave
// alone. Each starts with the best fate that it could have by itself; sharing a
// value or a free with another buffer can only worsen it, so the rounds end.

#include "Analysis/Sizes/ByteSize.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Shadows.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

/// Why an allocation has no extent.
static Fate unmeasured(memref::AllocOp alloc, const Facts &facts) {
  using enum Fate::Kind;
  if (!facts.graph.isReachable(alloc))
    return {Heap, "it is never reached"};
  if (!elementLayout(alloc.getType().getElementType(), facts.layout))
    return {Heap, "the size of its elements is not known", nullptr,
            "lower them to builtin types first"};
  if (!alloc.getType().getLayout().isIdentity())
    return {Heap, "its layout is not strided", nullptr,
            "run 'normalize-memrefs' first"};
  if (Operation *branch = facts.extents.undecidedBranchOf(alloc))
    return {Heap, "its size has no bound, and its code may not run", branch,
            "give --bound for the arguments that it follows from, or cap it "
            "with 'arith.minui'"};
  return {Heap, "its size depends on data, or grows in a loop", nullptr,
          "compute it from arguments, or cap it with 'arith.minui'"};
}

static std::string reasonForArena(memref::AllocOp alloc, const Origin &origin,
                                  const Facts &facts) {
  std::string reason = "its size follows from the arguments";
  if (facts.extents.of(alloc)->bytes())
    reason = alloc.getType().hasStaticShape() ? "its size is static"
                                              : "its size is bounded";
  if (auto slots = alloc->getAttrOfType<IntegerAttr>(marks::slot))
    return slots.getInt() == 1
               ? "buffers that are never live together take turns in it"
               : "at most " + std::to_string(slots.getInt()) +
                     " instances are live at a time, each in a slot";
  if (marks::frame.isOn(alloc))
    return "it is a callee's arena, and " + reason;
  if (origin.usedUnseenAt && !origin.addressTakenAt)
    return reason + "; a task or an external function may use it, so its "
                    "lifetime has no gaps";
  if (origin.addressTakenAt)
    return reason + "; it is reached without a memref, so it lives to the end "
                    "of its scope";
  return reason + ", and one instance is live at a time";
}

static bool servesSequence(Value handed) {
  auto isRoutine = [](Operation *op) { return marks::counted.isOn(op); };
  return isRoutine(handed.getDefiningOp()) ||
         llvm::any_of(handed.getUsers(), isRoutine);
}

/// Why a buffer that escapes is left as the program has it.
static Fate escaped(const Origin &origin) {
  Fate fate{Fate::Kind::Unmanaged, "it escapes, so it is never freed or reused",
            origin.escapesAt,
            "pass it on as a memref instead, or free it yourself"};
  switch (origin.escape) {
  case Origin::Escape::OutOfSight:
    break;
  case Origin::Escape::Task:
    fate.reason = "a task may use it, and no wait for that task is proven "
                  "while it is in scope";
    fate.wayOut = "wait for the task before the buffer's scope ends, or free "
                  "it yourself";
    break;
  case Origin::Escape::SharedMemory:
    fate.reason = "the threads of a workgroup share it";
    fate.cause = nullptr;
    fate.wayOut = "it is left as written, for the device's compiler to place";
    break;
  case Origin::Escape::Free:
    fate.reason = "its address may reach C's 'free'";
    fate.wayOut = "free it with 'memref.dealloc' instead";
    break;
  }
  return fate;
}

static Fate firstFate(const Facts &facts, unsigned index) {
  using enum Fate::Kind;
  const Origin &origin = facts.pointsTo.origins()[index];
  if (!origin.isOwned())
    return {};
  // An input or a result is the caller's, and lasts only as long as its arena.
  if (origin.escapesAt && !facts.pointsTo.ioOrigins().test(index))
    return escaped(origin);
  if (origin.freedByCall)
    return {Unmanaged, "a callee frees it", origin.freedByCall,
            "take that free out"};
  bool isResult = facts.lifetimes.isReturned(index);
  // Its allocation must stay the plain `malloc` that it is.
  if (isResult && facts.model.resultsMayReachFree)
    return {Unmanaged, "a caller may give its address to C's 'free'"};
  if (isResult && !facts.isInner && !facts.model.recursive)
    return {Heap, "it is a result, which the caller frees"};
  if (facts.options.level == OptLevel::O0)
    return {Heap, "-O0 keeps every buffer on the heap"};

  if (origin.kind == Origin::Kind::Handed && servesSequence(origin.value))
    return {Heap, "it comes from a sequence on the heap, or goes to one"};
  if (origin.kind == Origin::Kind::Handed)
    return {Heap, "a callee allocates it", nullptr,
            "have the callee write to a buffer that it is given"};
  if (facts.model.recursive)
    return {Heap, "its function is recursive", nullptr,
            "turn the recursion into a loop"};
  if (facts.pointsTo.isCoroutine())
    return {Heap, "its function is a lowered coroutine", nullptr,
            "plan the program before its 'async' ops are lowered"};

  auto alloc = origin.value.getDefiningOp<memref::AllocOp>();
  const Extent *extent = facts.extents.of(alloc);
  if (!extent)
    return unmeasured(alloc, facts);
  if (Operation *op = facts.graph.unorderedParentOf(alloc); op && runsOnce(op))
    return {Heap, "a task makes it", op, "allocate it before the task"};
  if (Operation *op = facts.graph.unorderedParentOf(alloc))
    return {Heap, "its region may run several times at once", op,
            isa<LoopLikeOpInterface>(op)
                ? "tile the loop to a constant number of iterations, at most "
                  "64, with 1 MiB of "
                  "buffers of bounded size in all"
                : "allocate it outside the op, or give the op a "
                  "RegionBranchOpInterface"};
  if (facts.lifetimes.outlivesNextInstance(index))
    return origin.tables.empty()
               ? Fate{Heap, "too many of its instances may be live at once",
                      nullptr, "carry fewer than 16 of them round the loop"}
               : Fate{Heap, "a memref holds any number of its instances",
                      nullptr,
                      "use one buffer with a further dimension instead"};
  if (isResult)
    return {Heap,
            "it is one of several that may be returned, and a caller could not "
            "tell which",
            nullptr,
            "return it without a view, to callers that keep it in sight"};
  if (!extent->bytes() && facts.providerIn(spaceOf(alloc)) == Provider::Global)
    return {Heap, "its size has no bound, and the workspace is static", nullptr,
            "give --bound for the arguments that it follows from"};
  return {Arena, reasonForArena(alloc, origin, facts)};
}

namespace {
class Settling {
public:
  Settling(const Facts &facts, Decision &decision)
      : facts(facts), fates(decision.fates), replaced(decision.replacedFrees),
        flagged(decision.flagged) {
    for (OpOperand *use : facts.pointsTo.frees())
      freedBy[use->getOwner()] |= facts.pointsTo.originsOf(use->get());
  }

  void run() {
    do {
      changed = false;
      flagged.clear();
      unflaggable.reset();
      recognizable.clear();
      heap = originsOnHeap(fates);
      settleFrees();
      for (const Table &table : facts.pointsTo.tables())
        settleEntries(table);
      for (Value value : facts.pointsTo.values())
        if (facts.ownership.takesOver(value))
          settleHolder(value);
    } while (changed);
  }

private:
  bool is(unsigned origin, Fate::Kind kind) const {
    return fates[origin].kind == kind;
  }
  bool isManaged(unsigned origin) const { return fates[origin].isManaged(); }
  void worsen(unsigned origin, Fate fate) {
    fates[origin] = std::move(fate);
    changed = true;
  }

  /// A free can go only if all that it may free is ours to free instead.
  void settleFrees() {
    replaced.clear();
    for (auto &[op, origins] : freedBy) {
      auto managed = [&](unsigned origin) { return isManaged(origin); };
      bool passesFlags = isa<bufferization::DeallocOp>(op);
      if ((isa<memref::DeallocOp>(op) || (passesFlags && !keepsFlags)) &&
          llvm::all_of(origins, managed)) {
        replaced.insert(op);
        continue;
      }
      changed |= passesFlags && !std::exchange(keepsFlags, true);
      freedByProgram |= origins;
      for (unsigned origin : origins)
        if (isManaged(origin))
          worsen(origin, {Fate::Kind::Unmanaged,
                          "the program frees it, by an op that has to stay", op,
                          "take that free out"});
    }
  }

  /// The program may carry a table on after its own free of it, so we must not
  /// look into one that moves unless we free it.
  void settleEntries(const Table &table) {
    const auto *loose = llvm::find_if(table.allocations, [&](Value made) {
      return !isManaged(facts.pointsTo.originsOf(made).front());
    });
    if (!table.moves || loose == table.allocations.end())
      return;
    for (Operation *store : table.stores)
      for (unsigned origin : facts.pointsTo.originsOf(store->getOperand(0)))
        if (isManaged(origin))
          worsen(origin, {Fate::Kind::Unmanaged,
                          "it is in a memref that is left to the program",
                          loose->getDefiningOp(), "free it yourself"});
  }

  /// Whether comparing addresses tells a buffer of `index` from any other: its
  /// own value must be at hand, and its address never come up again.
  bool isRecognizable(unsigned index) {
    auto [entry, isNew] = recognizable.try_emplace(index);
    return isNew ? entry->second = checkRecognizable(index) : entry->second;
  }
  bool checkRecognizable(unsigned index) const {
    const Origin &origin = facts.pointsTo.origins()[index];
    if (freedByProgram.test(index) || origin.freedByCall)
      return false;
    // A crowd's holder may be given an origin that never flows to it.
    if (facts.pointsTo.widenedOrigins().test(index))
      return !origin.value || origin.kind == Origin::Kind::Argument;
    return !origin.value ||
           llvm::all_of(facts.ownership.takersOf(index), [&](Value holder) {
             return facts.graph.precedes(origin.value, holder) ||
                    (holder == origin.value && is(index, Fate::Kind::Arena));
           });
  }

  /// When `holder` dies, we must be able to tell whether to free what it holds.
  void settleHolder(Value holder) {
    const OriginSet &origins = facts.pointsTo.originsOf(holder);
    auto onHeap = [&](unsigned origin) { return is(origin, Fate::Kind::Heap); };
    if (!origins.intersects(heap))
      return;
    OriginSet foreign = origins;
    foreign.subtract(heap);
    bool hasOffsetBase = facts.pointsTo.hasOffsetBase(holder);
    auto isPlain = [&](unsigned other) {
      return onHeap(other) || (!hasOffsetBase && isRecognizable(other));
    };
    if (llvm::all_of(foreign, isPlain))
      return;
    if (!unflaggable)
      unflaggable = findUnshadowed(facts, originsOnHeap(fates), Shadow::Flag);
    if (!unflaggable->contains(holder)) {
      flagged.insert(holder);
      return;
    }

    Operation *where = holder.getDefiningOp();
    if (!where)
      where = holder.getParentBlock()->getParentOp();
    for (unsigned other : origins) {
      if (isPlain(other))
        continue;
      if (is(other, Fate::Kind::Arena)) {
        worsen(other,
               {Fate::Kind::Heap, "it shares a value with a buffer on the heap",
                where, "keep the two apart"});
        continue;
      }
      for (unsigned origin : origins)
        if (onHeap(origin))
          worsen(origin,
                 {Fate::Kind::Unmanaged,
                  "it shares a value with a buffer that must not be freed, and "
                  "the two cannot be told apart",
                  where, "keep the two apart"});
    }
  }

  const Facts &facts;
  std::vector<Fate> &fates;
  llvm::SetVector<Operation *> &replaced;
  DenseSet<Value> &flagged;
  llvm::MapVector<Operation *, OriginSet> freedBy;
  OriginSet freedByProgram;
  /// These three are as of some time in this round; the last round changes
  /// nothing.
  OriginSet heap;
  std::optional<DenseSet<Value>> unflaggable;
  DenseMap<unsigned, bool> recognizable;
  bool changed = false;
  /// Each `bufferization.dealloc` tells the next what is left to free, so if
  /// one stays, they all do.
  bool keepsFlags = false;
};
} // namespace

OriginSet berth::originsOnHeap(ArrayRef<Fate> fates) {
  OriginSet heap;
  for (auto [origin, fate] : llvm::enumerate(fates))
    if (fate.kind == Fate::Kind::Heap)
      heap.set(origin);
  return heap;
}

void berth::decideFates(const Facts &facts, Decision &decision) {
  for (unsigned i = 0; i < facts.pointsTo.origins().size(); ++i)
    decision.fates.push_back(firstFate(facts, i));
  Settling settling(facts, decision);
  std::optional<std::vector<SiteReleases>> releases;
  while (!releases) {
    settling.run();
    releases = findReleases(facts, decision);
  }
  decision.releases = std::move(*releases);
  handOverToTasks(facts, decision);
}
