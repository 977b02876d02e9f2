// Finds where each heap buffer is freed: where its last holder dies.
//
// Whether a dying holder is the last is mostly plain from the program. Where it
// is not, the free is guarded by comparing its address with its rivals': the
// holders that live on and may have the same buffer, the tables that may, and
// the buffers that it may hold but must not free. Only where addresses cannot
// tell does a shadow travel with the holder. No signature changes.

#include "Analysis/Access.h"
#include "Dialect/Marks.h"
#include "Placement/Shadows.h"

#include <map>

using namespace mlir;
using namespace berth;

static bool entersAlive(Value holder, Block *block, const Facts &facts) {
  const LiveSegment *stretch =
      facts.ownership.liveSegmentAt(holder, facts.graph.pointsOf(block).first);
  return stretch && stretch->liveIn;
}

std::optional<SmallVector<Site, 1>>
berth::deathsOf(Value holder, const LiveSegment &stretch, const Facts &facts) {
  using Sites = SmallVector<Site, 1>;
  Operation *last = stretch.liveOut ? &stretch.block->back() : stretch.lastUser;
  if (last && last->getNumSuccessors()) {
    Sites sites;
    for (auto [index, block] : llvm::enumerate(last->getSuccessors()))
      if (!entersAlive(holder, block, facts))
        sites.push_back({Site::Kind::Edge, nullptr, last, unsigned(index)});
    return sites;
  }
  if (last && stretch.passedOn)
    return Sites{{Site::Kind::Before, nullptr, last}};
  if (!last)
    last = holder.getDefiningOp();
  if (!last)
    return Sites{{Site::Kind::BlockStart, stretch.block}};
  if (endsBlock(last))
    return std::nullopt;
  return Sites{{Site::Kind::After, nullptr, last}};
}

namespace {
class ReleaseFinder {
public:
  ReleaseFinder(const Facts &facts, Decision &decision)
      : facts(facts), graph(facts.graph), pointsTo(facts.pointsTo),
        ownership(facts.ownership), fates(decision.fates),
        flagged(decision.flagged), heap(originsOnHeap(fates)) {
    for (unsigned index : heap)
      if (!pointsTo.origins()[index].tables.empty())
        stored.set(index);
  }

  std::optional<std::vector<SiteReleases>> run() {
    for (Value value : pointsTo.values())
      if (pointsTo.originsOf(value).intersects(heap))
        for (const LiveSegment &stretch : ownership.liveSegmentsOf(value))
          findDeaths(value, stretch);

    std::vector<SiteReleases> all;
    for (auto &[site, dying] : llvm::make_second_range(deaths)) {
      SiteReleases here{site, {}};
      DenseSet<Value> pending(dying.begin(), dying.end());
      for (Value holder : dying) {
        pending.erase(holder);
        if (std::optional<Release> release = decide(holder, site, pending))
          here.releases.push_back(std::move(*release));
      }
      if (!here.releases.empty())
        all.push_back(std::move(here));
    }
    for (const auto &[holder, fate] : givenUp)
      for (unsigned origin : pointsTo.originsOf(holder))
        if (onHeap(origin))
          fates[origin] = fate;
    return givenUp.empty() ? std::optional(std::move(all)) : std::nullopt;
  }

private:
  bool onHeap(unsigned origin) const {
    return fates[origin].kind == Fate::Kind::Heap;
  }

  Point pointOf(const Site &site) const {
    if (site.kind == Site::Kind::BlockStart)
      return graph.pointsOf(site.block).first;
    PointRange points = graph.pointsOf(site.op);
    return site.kind == Site::Kind::After ? points.last : points.first;
  }

  void dies(Value holder, const Site &site) {
    auto &entry = deaths[{pointOf(site), site.kind, site.successor}];
    entry.first = site;
    entry.second.push_back(holder);
  }

  void findDeaths(Value holder, const LiveSegment &stretch) {
    std::optional<SmallVector<Site, 1>> sites =
        deathsOf(holder, stretch, facts);
    if (!sites)
      givenUp.push_back(
          {holder,
           {Fate::Kind::Unmanaged, "no free can follow its last use",
            stretch.lastUser, "use it before the end of its block"}});
    for (const Site &site : sites.value_or(SmallVector<Site, 1>()))
      dies(holder, site);
  }

  bool survives(Value holder, const Site &site) const {
    if (site.kind == Site::Kind::Edge &&
        holder.getParentRegion() == site.op->getParentRegion())
      return entersAlive(holder, site.op->getSuccessor(site.successor), facts);
    return ownership.isLiveAfter(holder, pointOf(site));
  }

  /// The values whose buffers go on from `site` to a new holder.
  SmallVector<Value> heirsAt(const Site &site) const {
    if (site.kind != Site::Kind::Before && site.kind != Site::Kind::Edge)
      return {};
    if (graph.isReturn(site.op))
      return llvm::filter_to_vector(ValueRange(site.op->getOperands()),
                                    isMemRef);
    SmallVector<Value> heirs;
    if (ArrayRef<Edge> edges = graph.edgesFrom(site.op); !edges.empty())
      for (auto [operand, input] : edges[site.successor].forwarded)
        if (ownership.takesOver(input))
          heirs.push_back(operand->get());
    return heirs;
  }

  /// Whether `holder` came from `table` or went into it, and no entry has been
  /// written since.
  bool isSurelyIn(Value holder, const Table &table) const {
    Operation *since = holder.getDefiningOp();
    if (pointsTo.tableAt(since) != &table)
      since = nullptr;
    for (Operation *user : holder.getUsers())
      if (pointsTo.tableAt(user) == &table &&
          user->getBlock() == holder.getParentBlock() &&
          (!since || since->isBeforeInBlock(user)))
        since = user;
    return since &&
           llvm::all_of(
               ownership.liveSegmentsOf(holder),
               [&](const LiveSegment &stretch) {
                 Point after = stretch.block == since->getBlock()
                                   ? graph.pointsOf(since).last
                                   : stretch.points.first;
                 const auto *next =
                     llvm::partition_point(table.stores, [&](Operation *store) {
                       return graph.pointsOf(store).first <= after;
                     });
                 return next == table.stores.end() ||
                        graph.pointsOf(*next).first > stretch.points.last;
               });
  }

  /// Whether each store puts in a new buffer, so that no two entries are one.
  bool hasDistinctEntries(const Table &table) {
    auto [entry, isNew] = distinct.try_emplace(&table);
    if (!isNew)
      return entry->second;
    DenseSet<Value> seen;
    return entry->second = llvm::all_of(table.stores, [&](Operation *store) {
             Value value = store->getOperand(0);
             return marks::free.isOn(store) ||
                    (value.getDefiningOp<memref::AllocOp>() &&
                     value.getParentBlock() == store->getBlock() &&
                     seen.insert(value).second);
           });
  }

  /// Says whether the buffer may be in no table.
  bool addRivalTables(Release &release, const Site &site,
                      ArrayRef<Value> heirs) {
    Operation *load = release.holder.getDefiningOp();
    for (unsigned origin : stored &pointsTo.originsOf(release.holder)) {
      for (unsigned index : pointsTo.origins()[origin].tables) {
        const Table &table = pointsTo.tables()[index];
        for (Value keeper : table.keepers) {
          if ((!survives(keeper, site) && !llvm::is_contained(heirs, keeper)) ||
              release.rivalTables.contains(keeper))
            continue;
          if (isSurelyIn(release.holder, table))
            return false;
          bool wasTakenOut =
              pointsTo.tableAt(load) == &table && marks::free.isOn(load);
          if (!wasTakenOut || !hasDistinctEntries(table))
            release.rivalTables[keeper] = &table;
        }
      }
    }
    return true;
  }

  /// Says whether it can be told at run time which of its rivals a holder is.
  bool chooseAddresses(Release &release) {
    auto hasOffsetBase = [&](Value value) {
      return pointsTo.hasOffsetBase(value);
    };
    for (const Table *table : llvm::make_second_range(release.rivalTables))
      for (Operation *store : table->stores)
        if (hasOffsetBase(store->getOperand(0)))
          return false;
    if (release.rivals.empty() && release.rivalGlobals.empty() &&
        release.rivalTables.empty())
      return true;
    release.shifted = hasOffsetBase(release.holder) ||
                      llvm::any_of(release.rivals, hasOffsetBase);
    if (!release.shifted)
      return true;
    if (!untraceable)
      untraceable = findUnshadowed(facts, heap, Shadow::Block);
    auto isLost = [&](Value value) { return untraceable->contains(value); };
    return !isLost(release.holder) && llvm::none_of(release.rivals, isLost);
  }

  /// `pending` are the holders that die at `site` after this one.
  std::optional<Release> decide(Value holder, const Site &site,
                                const DenseSet<Value> &pending) {
    Release release{holder, {}, {}, {}, flagged.contains(holder)};
    SmallVector<Value> heirs = heirsAt(site);
    for (Value heir : heirs)
      if (ownership.ownersOf(heir) == ArrayRef(holder))
        return std::nullopt;
    for (Value heir : heirs)
      if (ownership.mayShare(holder, heir))
        release.rivals.insert(heir);

    if (!addRivalTables(release, site, heirs))
      return std::nullopt;

    OriginSet mine = pointsTo.originsOf(holder), foreign = mine;
    mine &= heap;
    foreign.subtract(heap);
    if (mine.count() > 1 || facts.lifetimes.isPassedOn(mine.front()))
      for (Value other : ownership.liveAt(pointOf(site), mine))
        if (other != holder &&
            (pending.contains(other) || survives(other, site)) &&
            ownership.mayShare(holder, other))
          release.rivals.insert(other);
    for (unsigned index : release.flagged ? OriginSet() : foreign) {
      const Origin &origin = pointsTo.origins()[index];
      if (origin.value)
        release.rivals.insert(origin.value);
      else
        release.rivalGlobals.push_back(origin.global);
    }

    if (!chooseAddresses(release))
      givenUp.push_back(
          {holder,
           {Fate::Kind::Unmanaged,
            "only its address could tell when to free it, and a view has "
            "changed that",
            site.op,
            "pass the buffer itself on, and make the view where it is used"}});
    return release;
  }

  const Facts &facts;
  const FlowGraph &graph;
  const PointsTo &pointsTo;
  const Ownership &ownership;
  std::vector<Fate> &fates;
  const DenseSet<Value> &flagged;
  OriginSet heap, stored;
  DenseMap<const Table *, bool> distinct;
  std::optional<DenseSet<Value>> untraceable;
  std::map<std::tuple<Point, Site::Kind, unsigned>,
           std::pair<Site, SmallVector<Value>>>
      deaths;
  SmallVector<std::pair<Value, Fate>> givenUp;
};
} // namespace

std::optional<std::vector<SiteReleases>>
berth::findReleases(const Facts &facts, Decision &decision) {
  return ReleaseFinder(facts, decision).run();
}
