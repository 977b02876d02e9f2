// Finds where each heap buffer is freed: where its last holder dies.
//
// Whether a dying holder is the last is mostly plain from the program. Where it
// is not, the free is guarded by comparing its address with its rivals': the
// holders that live on and may have the same buffer, and the buffers that it
// may hold but must not free. So no ownership flag is threaded through the
// program, and no signature changes.

#include "Analysis/Access.h"
#include "Place/Decision.h"

#include <map>

using namespace mlir;
using namespace berth;

namespace {
class ReleaseFinder {
public:
  ReleaseFinder(const Facts &facts, std::vector<Fate> &fates)
      : graph(facts.graph), aliases(facts.aliases), holders(facts.holders),
        fates(fates) {}

  std::optional<std::vector<SiteReleases>> run() {
    for (Value value : aliases.values())
      if (llvm::any_of(aliases.originsOf(value),
                       [&](unsigned origin) { return onHeap(origin); }))
        for (const Stretch &stretch : holders.stretchesOf(value))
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
    for (auto [holder, fate] : givenUp)
      for (unsigned origin : aliases.originsOf(holder))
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

  bool entersAlive(Value holder, Block *block) const {
    const Stretch *stretch =
        holders.stretchAt(holder, graph.pointsOf(block).first);
    return stretch && stretch->liveIn;
  }

  void findDeaths(Value holder, const Stretch &stretch) {
    Operation *last =
        stretch.liveOut ? &stretch.block->back() : stretch.lastUser;
    if (last && last->getNumSuccessors()) {
      for (auto [index, block] : llvm::enumerate(last->getSuccessors()))
        if (!entersAlive(holder, block))
          dies(holder, {Site::Kind::Edge, nullptr, last, unsigned(index)});
      return;
    }
    if (last && stretch.passedOn)
      return dies(holder, {Site::Kind::Before, nullptr, last});
    if (!last)
      last = holder.getDefiningOp();
    if (!last)
      return dies(holder, {Site::Kind::BlockStart, stretch.block});
    if (!endsBlock(last))
      return dies(holder, {Site::Kind::After, nullptr, last});
    givenUp.push_back(
        {holder,
         {Fate::Kind::Unmanaged, "no free can follow its last use", last}});
  }

  bool survives(Value holder, const Site &site) const {
    if (site.kind == Site::Kind::Edge &&
        holder.getParentRegion() == site.op->getParentRegion())
      return entersAlive(holder, site.op->getSuccessor(site.successor));
    return holders.isLiveAfter(holder, pointOf(site));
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
        if (holders.takesOver(input))
          heirs.push_back(operand->get());
    return heirs;
  }

  /// `pending` are the holders that die at `site` after this one.
  std::optional<Release> decide(Value holder, const Site &site,
                                const DenseSet<Value> &pending) {
    Release release{holder, {}, {}};
    SmallVector<Value> heirs = heirsAt(site);
    for (Value heir : heirs)
      if (holders.holdersOf(heir) == ArrayRef(holder))
        return std::nullopt;
    for (Value heir : heirs)
      if (holders.mayShare(holder, heir))
        release.rivals.insert(heir);

    DenseSet<Value> seen = {holder};
    for (unsigned index : aliases.originsOf(holder)) {
      const Origin &origin = aliases.origins()[index];
      if (onHeap(index)) {
        for (Value other : holders.takersOf(index))
          if (seen.insert(other).second &&
              (pending.contains(other) || survives(other, site)) &&
              holders.mayShare(holder, other))
            release.rivals.insert(other);
      } else if (origin.value) {
        release.rivals.insert(origin.value);
      } else {
        release.rivalGlobals.push_back(origin.global);
      }
    }

    auto isShifted = [&](Value value) { return aliases.isShifted(value); };
    bool guarded = !release.rivals.empty() || !release.rivalGlobals.empty();
    if (guarded &&
        (isShifted(holder) || llvm::any_of(release.rivals, isShifted)))
      givenUp.push_back({holder,
                         {Fate::Kind::Unmanaged,
                          "only its address could tell when to free it, and a "
                          "view has changed that",
                          site.op}});
    return release;
  }

  const FlowGraph &graph;
  const Aliases &aliases;
  const Holders &holders;
  std::vector<Fate> &fates;
  std::map<std::tuple<Point, Site::Kind, unsigned>,
           std::pair<Site, SmallVector<Value>>>
      deaths;
  SmallVector<std::pair<Value, Fate>> givenUp;
};
} // namespace

std::optional<std::vector<SiteReleases>>
berth::findReleases(const Facts &facts, std::vector<Fate> &fates) {
  return ReleaseFinder(facts, fates).run();
}
