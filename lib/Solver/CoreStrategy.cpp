// Most of a network's buffers fit anywhere, and only slow an exact search down.
// So search a core, add the other items by first fit, and move those that do
// not fit into the core: the refinement loop of Clarke et al.,
// "Counterexample-guided abstraction refinement", 2000.
//
// Invariant: the core's least height is a lower bound. Cost: the core grows by
// up to an eighth each time, for one search and at most one pass of first fit.

#include "Solver/Core.h"
#include "Solver/FirstFit.h"
#include "Solver/Search.h"
#include "Solver/Strategy.h"

namespace berth::solver {
namespace {

class CoreStrategy final : public Strategy {
public:
  CoreStrategy(const Part &part, const Overlaps &overlaps, Aim aim, Rules rules,
               Style style)
      : part(part), firstFit(part, overlaps), aim(aim), rules(rules),
        style(style) {}

  void step(Progress &progress, Work &allowance) override {
    Bytes goal =
        aim == Aim::LowerBound ? progress.lowerBound : progress.best.height - 1;
    Work work = 0;
    if (corePacking && corePacking->height <= goal)
      extend(goal, progress, work);
    else
      searchCore(goal, progress, allowance);
    allowance -= work;
  }

private:
  /// Tries the goal. Once the core is known not to fit it, comes down from
  /// above instead, so that one more proof lifts the bound all the way.
  void searchCore(Bytes goal, Progress &progress, Work &allowance) {
    // The bound may have been lifted past this search from elsewhere.
    if (search && search->getCapacity() < progress.lowerBound)
      search.reset();
    Bytes capacity = goal;
    if (descending) {
      capacity = progress.best.height - 1;
      if (corePacking)
        capacity = std::min(capacity, corePacking->height - 1);
    }
    if (!search)
      search.emplace(core, *coreOverlaps, capacity, rules, style);
    else if (capacity < search->getCapacity())
      search->lowerCapacity(capacity);

    Verdict verdict = search->run(allowance);
    if (verdict == Verdict::Fits) {
      Work work = 0;
      corePacking =
          FirstFit(core, *coreOverlaps).compact(search->getOffsets(), work);
      allowance -= work;
    } else if (verdict == Verdict::DoesNotFit) {
      progress.raiseBound(findHeightAbove(core, search->getCapacity()));
      search.reset();
      descending = true;
    }
  }

  /// Hardest to place first. The order decides which items end up in the core,
  /// so seeds differ in it.
  void chooseOrder() {
    order = sortItems(part, [&](ItemId id) {
      const Item &item = part.items[id];
      double length = item.countSections();
      double weight = style.seed % 2 == 1 ? length : item.ranges.size();
      return std::pair(weight * item.size, length);
    });
  }

  void extend(Bytes goal, Progress &progress, Work &work) {
    if (order.empty())
      chooseOrder();
    std::vector<Units> offsets(part.items.size(), noOffset);
    for (size_t i = 0; i < chosen.size(); ++i)
      offsets[chosen[i]] = corePacking->offsets[i];
    work += offsets.size();

    size_t before = chosen.size();
    for (ItemId id : order) {
      if (offsets[id] != noOffset)
        continue;
      Units offset = firstFit.findOffset(id, offsets, work);
      if (part.getTop(id, offset) <= goal) {
        offsets[id] = offset;
        continue;
      }
      chosen.push_back(id);
      if (chosen.size() > before + before / 8)
        break;
    }
    if (chosen.size() == before)
      progress.offer(makePacking(part, std::move(offsets)));
    else
      rebuildCore(work);
  }

  void rebuildCore(Work &work) {
    search.reset();
    corePacking.reset();
    descending = false;
    core = extractCore(part, chosen, work);
    if (rules.cliques)
      widenToCliques(core, work);
    coreOverlaps.emplace(core);
    for (const Item &item : core.items)
      work += 20 + 2 * item.countSections();
  }

  const Part &part;
  FirstFit firstFit;
  Aim aim;
  Rules rules;
  Style style;
  std::vector<ItemId> order;

  std::vector<ItemId> chosen;
  Part core;
  std::optional<Overlaps> coreOverlaps;
  std::optional<Search> search;
  /// The lowest packing of the core so far. At first the core is empty.
  std::optional<Packing> corePacking = Packing();
  bool descending = false;
};

} // namespace

std::unique_ptr<Strategy> makeCoreStrategy(const Part &part,
                                           const Overlaps &overlaps, Aim aim,
                                           Rules rules, Style style) {
  return std::make_unique<CoreStrategy>(part, overlaps, aim, rules, style);
}

} // namespace berth::solver
