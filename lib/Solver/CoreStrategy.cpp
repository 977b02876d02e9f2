// Most of a network's buffers fit anywhere, and only slow an exact search down.
// So search a core, add the other items by first fit, and move those that do
// not fit into the core.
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
  CoreStrategy(const Task &task, Aim aim, Style style)
      : part(task.part), overlaps(*task.overlaps), firstFit(part, overlaps),
        aim(aim), rules(task.rules), deadline(task.deadline), style(style) {}

  void step(Progress &progress, Work &allowance) override {
    Bytes goal =
        aim == Aim::LowerBound ? progress.lowerBound : progress.getHighest();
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
      capacity = progress.getHighest();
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
      corePacking = FirstFit(core, *coreOverlaps)
                        .compact(search->getOffsets(), work, deadline);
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
    isChosen.resize(part.items.size());
    order = sortItems(part, [&](ItemId id) {
      const Item &item = part.items[id];
      double length = item.countSections();
      double weight = style.seed % 2 == 1 ? length : item.ranges.size();
      return weight * item.size + length / (part.loads.size() + 1);
    });
  }

  /// Adds all the pieces of the item's buffer to the core.
  void choose(ItemId id) {
    auto [begin, end] = part.getPieces(id);
    for (ItemId piece = begin; piece < end && !isChosen[piece]; ++piece) {
      chosen.push_back(piece);
      isChosen[piece] = true;
    }
  }

  /// Also adds the pins that they meet, which first fit could not move aside.
  void chooseWithPins(ItemId id) {
    choose(id);
    auto [begin, end] = part.getPieces(id);
    for (ItemId piece = begin; piece < end; ++piece)
      overlaps.forEachNeighbour(part.items[piece], [&](ItemId other) {
        if (part.items[other].isPinned())
          choose(other);
      });
  }

  void extend(Bytes goal, Progress &progress, Work &work) {
    if (order.empty())
      chooseOrder();
    std::vector<Units> offsets = part.getPins();
    for (size_t i = 0; i < chosen.size(); ++i)
      offsets[chosen[i]] = corePacking->offsets[i];
    work += offsets.size();

    size_t before = chosen.size();
    size_t steps = 0;
    for (ItemId id : order) {
      if (chosen.size() == before && deadline.hasPassedAt(++steps))
        return;
      if (offsets[id] != noOffset || isChosen[id])
        continue;
      Units offset = firstFit.findOffset(id, offsets, work);
      if (part.getTop(id, offset) <= goal) {
        part.setOffset(id, offset, offsets);
        continue;
      }
      chooseWithPins(id);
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
  const Overlaps &overlaps;
  FirstFit firstFit;
  Aim aim;
  Rules rules;
  Deadline deadline;
  Style style;
  std::vector<ItemId> order;

  std::vector<ItemId> chosen;
  std::vector<bool> isChosen;
  Part core;
  std::optional<Overlaps> coreOverlaps;
  std::optional<Search> search;
  /// The lowest packing of the core so far. At first the core is empty.
  std::optional<Packing> corePacking = Packing();
  bool descending = false;
};

} // namespace

std::unique_ptr<Strategy> makeCoreStrategy(const Task &task, Aim aim,
                                           Style style) {
  return std::make_unique<CoreStrategy>(task, aim, style);
}

} // namespace berth::solver
