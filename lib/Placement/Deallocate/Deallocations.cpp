#include "Placement/Deallocate/Deallocations.h"

#include "Analysis/Views.h"
#include "Dialect/Marks.h"
#include "Placement/Deallocate/OwnershipValues.h"

#include <map>

using namespace mlir;
using namespace berth;

namespace {
class DeallocationFinder {
public:
  DeallocationFinder(const FunctionAnalyses &analyses, const OriginSet &heap,
                     const DenseSet<Value> &withIndicator)
      : graph(analyses.graph), pointsTo(analyses.pointsTo),
        ownership(analyses.ownership), lifetimes(analyses.lifetimes),
        heap(heap), withIndicator(withIndicator) {
    for (unsigned origin : heap)
      if (!pointsTo.origins()[origin].tables.empty())
        storedInTables.set(origin);
  }

  FoundDeallocations run() {
    for (Value value : pointsTo.values())
      if (pointsTo.originsOf(value).intersects(heap))
        for (const LiveSegment &segment : ownership.liveSegmentsOf(value))
          findDeaths(value, segment);

    for (auto &[point, dying] : llvm::make_second_range(deaths)) {
      DeallocationGroup group{point, {}};
      DenseSet<Value> dyingLater(dying.begin(), dying.end());
      for (Value owner : dying) {
        dyingLater.erase(owner);
        if (std::optional<Deallocation> free = decide(owner, point, dyingLater))
          group.deallocations.push_back(std::move(*free));
      }
      if (!group.deallocations.empty())
        found.groups.push_back(std::move(group));
    }
    return std::move(found);
  }

private:
  using Kind = DeallocationPoint::Kind;

  /// Records that no heap buffer of `owner` can be freed.
  void giveUp(Value owner, const StorageChoice &choice) {
    for (unsigned origin : heap &pointsTo.originsOf(owner))
      found.unfreeable.insert({origin, choice});
  }

  Point programPointOf(const DeallocationPoint &point) const {
    if (point.kind == Kind::BlockStart)
      return graph.pointsOf(point.block).first;
    PointRange points = graph.pointsOf(point.op);
    return point.kind == Kind::After ? points.last : points.first;
  }

  bool isLiveIn(Value owner, Block *block) const {
    const LiveSegment *segment =
        ownership.liveSegmentAt(owner, graph.pointsOf(block).first);
    return segment && segment->liveIn;
  }

  void addDeath(Value owner, const DeallocationPoint &point) {
    auto &entry = deaths[{programPointOf(point), point.kind, point.successor}];
    entry.first = point;
    entry.second.push_back(owner);
  }

  /// Records where `owner` dies at the end of `segment`, if it does.
  void findDeaths(Value owner, const LiveSegment &segment) {
    Operation *last =
        segment.liveOut ? &segment.block->back() : segment.lastUser;
    if (last && last->getNumSuccessors()) {
      for (auto [index, block] : llvm::enumerate(last->getSuccessors()))
        if (!isLiveIn(owner, block))
          addDeath(owner, {Kind::Edge, nullptr, last, unsigned(index)});
      return;
    }
    if (last && segment.passedOn)
      return addDeath(owner, {Kind::Before, nullptr, last});
    if (!last)
      last = owner.getDefiningOp();
    if (!last)
      return addDeath(owner, {Kind::BlockStart, segment.block});
    if (!endsBlock(last))
      return addDeath(owner, {Kind::After, nullptr, last});
    giveUp(owner, {StorageClass::Unmanaged, "no free can follow its last use",
                   segment.lastUser, "use it before the end of its block"});
  }

  bool survives(Value owner, const DeallocationPoint &point) const {
    if (point.kind == Kind::Edge &&
        owner.getParentRegion() == point.op->getParentRegion())
      return isLiveIn(owner, point.op->getSuccessor(point.successor));
    return ownership.isLiveAfter(owner, programPointOf(point));
  }

  /// Returns the successor operands and returned values whose buffers go on
  /// from `point` to a new owner.
  SmallVector<Value> forwardedAt(const DeallocationPoint &point) const {
    if (point.kind != Kind::Before && point.kind != Kind::Edge)
      return {};
    if (graph.isReturn(point.op))
      return llvm::filter_to_vector(ValueRange(point.op->getOperands()),
                                    isMemRef);
    SmallVector<Value> forwarded;
    if (ArrayRef<Edge> edges = graph.edgesFrom(point.op); !edges.empty())
      for (auto [operand, input] : edges[point.successor].forwarded)
        if (ownership.takesOwnership(input))
          forwarded.push_back(operand->get());
    return forwarded;
  }

  /// Returns the last op in the block of `owner` that loads it from `table` or
  /// stores it there, if there is one.
  Operation *findLastTableAccess(Value owner, const MemRefTable &table) const {
    Operation *last = owner.getDefiningOp();
    if (pointsTo.tableAt(last) != &table)
      last = nullptr;
    for (Operation *user : owner.getUsers())
      if (pointsTo.tableAt(user) == &table &&
          user->getBlock() == owner.getParentBlock() &&
          (!last || last->isBeforeInBlock(user)))
        last = user;
    return last;
  }

  /// Whether `owner` came from `table` or went into it, and no entry has been
  /// written since.
  bool isSurelyIn(Value owner, const MemRefTable &table) const {
    Operation *access = findLastTableAccess(owner, table);
    auto hasNoLaterStore = [&](const LiveSegment &segment) {
      Point after = segment.block == access->getBlock()
                        ? graph.pointsOf(access).last
                        : segment.points.first;
      const auto *next =
          llvm::partition_point(table.stores, [&](Operation *store) {
            return graph.pointsOf(store).first <= after;
          });
      return next == table.stores.end() ||
             graph.pointsOf(*next).first > segment.points.last;
    };
    return access &&
           llvm::all_of(ownership.liveSegmentsOf(owner), hasNoLaterStore);
  }

  /// Whether each store puts in a new buffer, so that no two entries are one.
  bool hasDistinctEntries(const MemRefTable &table) {
    auto [entry, isNew] = distinctEntries.try_emplace(&table);
    if (!isNew)
      return entry->second;
    DenseSet<Value> seen;
    entry->second = llvm::all_of(table.stores, [&](Operation *store) {
      Value value = store->getOperand(0);
      bool storesSentinel = marks::free.isOn(store);
      return storesSentinel || (value.getDefiningOp<memref::AllocOp>() &&
                                value.getParentBlock() == store->getBlock() &&
                                seen.insert(value).second);
    });
    return entry->second;
  }

  /// The memref tables that live on, and may hold a buffer whose owner dies.
  using RetainedTables = llvm::SmallMapVector<Value, const MemRefTable *, 1>;

  /// Returns none if some table surely holds the buffer of `owner`.
  std::optional<RetainedTables>
  findRetainedTables(Value owner, const DeallocationPoint &point,
                     ArrayRef<Value> forwarded) {
    RetainedTables retained;
    Operation *load = owner.getDefiningOp();
    for (unsigned origin : storedInTables &pointsTo.originsOf(owner)) {
      for (unsigned index : pointsTo.origins()[origin].tables) {
        const MemRefTable &table = pointsTo.tables()[index];
        for (Value tableOwner : table.owners) {
          bool livesOn = survives(tableOwner, point) ||
                         llvm::is_contained(forwarded, tableOwner);
          if (!livesOn || retained.contains(tableOwner))
            continue;
          if (isSurelyIn(owner, table))
            return std::nullopt;
          bool wasTakenOut =
              pointsTo.tableAt(load) == &table && marks::free.isOn(load);
          if (!wasTakenOut || !hasDistinctEntries(table))
            retained[tableOwner] = &table;
        }
      }
    }
    return retained;
  }

  /// Retains the other owners that outlive `free` and may have its buffer.
  void retainLiveOwners(Deallocation &free, const DeallocationPoint &point,
                        const DenseSet<Value> &dyingLater) const {
    OriginSet origins = heap & pointsTo.originsOf(free.owner);
    if (origins.count() == 1 && !lifetimes.isPassedOn(origins.front()))
      return;
    for (Value other : ownership.liveAt(programPointOf(point), origins))
      if (other != free.owner &&
          (dyingLater.contains(other) || survives(other, point)) &&
          ownership.mayOwnSameInstance(free.owner, other))
        free.retained.insert(other);
  }

  /// Retains the buffers that the owner may refer to, but must not free.
  void retainForeignBuffers(Deallocation &free) const {
    OriginSet foreign = pointsTo.originsOf(free.owner);
    foreign.subtract(heap);
    for (unsigned index : foreign) {
      const Origin &origin = pointsTo.origins()[index];
      if (origin.value)
        free.retained.insert(origin.value);
      else
        free.retainedGlobals.push_back(origin.global);
    }
  }

  bool hasOffsetBase(Value memref) const {
    return pointsTo.hasOffsetBase(memref);
  }

  /// Whether comparing pointers at run time tells if the buffer is retained.
  bool canComparePointers(const Deallocation &free,
                          const RetainedTables &tables) {
    for (const MemRefTable *table : llvm::make_second_range(tables))
      for (Operation *store : table->stores)
        if (hasOffsetBase(store->getOperand(0)))
          return false;
    if (!free.needsBasePointers)
      return true;
    if (!withoutBasePointer)
      withoutBasePointer =
          findMemRefsWithout(OwnershipValue::BasePointer, pointsTo, heap);
    auto isLost = [&](Value memref) {
      return withoutBasePointer->contains(memref);
    };
    return !isLost(free.owner) && llvm::none_of(free.retained, isLost);
  }

  /// Returns the free for an `owner` that dies at `point`, or none if its
  /// buffer surely lives on. `dyingLater` die at that point after it.
  std::optional<Deallocation> decide(Value owner,
                                     const DeallocationPoint &point,
                                     const DenseSet<Value> &dyingLater) {
    SmallVector<Value> forwarded = forwardedAt(point);
    for (Value operand : forwarded)
      if (ownership.ownersOf(operand) == ArrayRef(owner))
        return std::nullopt;
    std::optional<RetainedTables> tables =
        findRetainedTables(owner, point, forwarded);
    if (!tables)
      return std::nullopt;

    Deallocation free;
    free.owner = owner;
    free.needsIndicator = withIndicator.contains(owner);
    free.retainedTables.insert_range(llvm::make_first_range(*tables));
    for (Value operand : forwarded)
      if (ownership.mayOwnSameInstance(owner, operand))
        free.retained.insert(operand);
    retainLiveOwners(free, point, dyingLater);
    if (!free.needsIndicator)
      retainForeignBuffers(free);
    free.needsBasePointers =
        free.comparesAddresses() &&
        (hasOffsetBase(owner) || llvm::any_of(free.retained, [&](Value other) {
           return hasOffsetBase(other);
         }));

    if (!canComparePointers(free, *tables))
      giveUp(owner,
             {StorageClass::Unmanaged,
              "only its address could tell when to free it, and a view has "
              "changed that",
              point.op,
              "pass the buffer itself on, and make the view where it is used"});
    return free;
  }

  const FlowGraph &graph;
  const PointsTo &pointsTo;
  const Ownership &ownership;
  const Lifetimes &lifetimes;
  const OriginSet &heap;
  const DenseSet<Value> &withIndicator;
  /// The heap origins that may be stored in a memref table.
  OriginSet storedInTables;
  /// Caches, filled on demand.
  DenseMap<const MemRefTable *, bool> distinctEntries;
  std::optional<DenseSet<Value>> withoutBasePointer;
  /// The owners that die at each point, in the order of the text.
  std::map<std::tuple<Point, Kind, unsigned>,
           std::pair<DeallocationPoint, SmallVector<Value>>>
      deaths;
  FoundDeallocations found;
};
} // namespace

FoundDeallocations
berth::findDeallocations(const FunctionAnalyses &analyses,
                         const OriginSet &heap,
                         const DenseSet<Value> &withIndicator) {
  return DeallocationFinder(analyses, heap, withIndicator).run();
}
