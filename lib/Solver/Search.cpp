// The exact search places items from the bottom up and learns from failures,
// in the manner of Ohrimenko, Stuckey and Codish, "Propagation via lazy clause
// generation", 2009. The bound on sections is from Moffitt, "MiniMalloc: a
// lightweight memory allocator for hardware-accelerated machine learning",
// 2023.
//
// A failure is explained by a nogood. Placements are undone until one, of item
// b, turns out to have pushed some items up to their bounds in it. Those cannot
// all lie above b, so b lies above one of them: its release rises to the lowest
// of their tops, and the search goes on.
//
// Invariant: the conflict is always a true nogood that the releases meet. So
// when nothing is left to undo, no packing exists. Each raise is strict, so the
// search ends, though it may take exponential work.

#include "Solver/Search.h"

#include <bit>
#include <numeric>
#include <tuple>

namespace berth::solver {

/// 1, 1, 2, 1, 1, 2, 4, ... from Luby, Sinclair and Zuckerman, "Optimal speedup
/// of Las Vegas algorithms", 1993. The first term is number 1.
static int64_t luby(uint64_t number) {
  while (!std::has_single_bit(number + 1))
    number -= std::bit_floor(number) - 1;
  return (number + 1) / 2;
}

Search::Search(const Part &part, const Overlaps &overlaps, Bytes capacity,
               Rules rules, Style style)
    : part(part), overlaps(overlaps), rules(rules),
      frontier(part, overlaps, work),
      branching(part, overlaps, frontier, style, work), conflict(part),
      nogoods(part.items.size(), work), nextTwins(part.items.size()) {
  linkTwins();
  lowerCapacity(capacity);
}

void Search::linkTwins() {
  auto shape = [&](ItemId id) {
    const Item &item = part.items[id];
    return std::tie(item.size, item.alignment, item.padding, item.ranges);
  };
  std::vector<ItemId> order(part.items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](ItemId id) { return std::pair(shape(id), id); });
  work += 1000 + 50 * order.size();
  for (size_t i = 0; i < order.size(); ++i) {
    nextTwins[order[i]] = order[i];
    if (rules.twins && i > 0 && shape(order[i]) == shape(order[i - 1]))
      std::swap(nextTwins[order[i]], nextTwins[order[i - 1]]);
  }
}

void Search::lowerCapacity(Bytes newCapacity) {
  capacity = newCapacity;
  ceiling = capacity / part.unit;
  if (exhausted)
    return;
  restarts = 0;
  restart();
  for (ItemId id = 0; id < std::ssize(part.items); ++id)
    exhausted = exhausted || !itemFits(id);
  for (SectionId section = 0; section < std::ssize(part.loads); ++section)
    exhausted = exhausted || !sectionFits(section);
}

void Search::restart() {
  constexpr int64_t shortestRun = 100;
  while (frontier.countPlaced() > 0)
    frontier.undoPlacement([](const Frontier::Raise &) {});
  // Only raises that can be undone are ever asked for their reasons.
  reasons.clear();
  reasonBounds.clear();
  nogoods.forgetSome(frontier.getReleases());
  branching.restart(ceiling);
  conflictsUntilRestart = shortestRun * luby(++restarts);
}

/// The highest top that the item may have.
Units Search::getCeiling(ItemId id) const {
  Bytes padding = part.items[id].padding;
  return padding == 0 ? ceiling : (capacity + padding) / part.unit;
}

bool Search::itemFits(ItemId id) {
  Units highest = getCeiling(id) - part.items[id].size;
  if (frontier.getReleases()[id] <= highest)
    return true;
  conflict.require(id, highest + 1);
  return false;
}

bool Search::sectionFits(SectionId section) {
  Units load = frontier.getLoad(section);
  Units floor = frontier.getFloor(section);
  if (load == 0 || floor + load <= ceiling || !rules.sectionLoads)
    return true;

  std::span<const ItemId> members = overlaps.members(section);
  work += 2 * members.size();
  Units limit = ceiling;
  for (ItemId id : members)
    if (frontier.getOpenRelease(id) != Frontier::finished)
      limit = std::max(limit, getCeiling(id));
  if (floor + load <= limit)
    return true;

  // Leave out the smallest items while the rest still overflow: the shorter a
  // nogood and the lower its bounds, the more it rules out.
  for (ItemId id : members) {
    if (frontier.getOpenRelease(id) == Frontier::finished)
      continue;
    Units rest = load - part.items[id].size;
    if (rest > 0 && floor + rest > limit)
      load = rest;
    else
      conflict.require(id, limit - load + 1);
  }
  branching.blame(section);
  return false;
}

/// Checks the latest raises. On failure, sets the conflict.
bool Search::propagate() {
  for (const Frontier::Raise &raise : frontier.getNewRaises()) {
    if (!itemFits(raise.item))
      return false;
    std::span<const Bound> met =
        nogoods.findMet(raise.item, frontier.getReleases());
    for (auto [id, level] : met)
      conflict.require(id, level);
    if (!met.empty())
      return false;
  }
  return frontier.settle(
      [&](SectionId section) { return sectionFits(section); });
}

void Search::replaceByReason(ItemId id, const Reason &reason) {
  Units level = conflict.take(id);
  for (size_t i = reason.supports; i < reason.guards; ++i) {
    ItemId support = reasonBounds[i].item;
    conflict.require(support, level - part.items[support].size);
  }
  for (size_t i = reason.guards; i < reason.end; ++i)
    conflict.require(reasonBounds[i].item, reasonBounds[i].level);
  work += reason.end - reason.supports;
}

/// Rewrites the conflict in terms of what held just after the last placement,
/// then undoes that and finds the supports.
ItemId Search::undoPlacement() {
  supports.clear();
  ItemId id = frontier.undoPlacement([&](const Frontier::Raise &raise) {
    if (!rules.backjumping && raise.reason == Frontier::pushed)
      conflict.require(raise.item, frontier.getReleases()[raise.item]);
    if (conflict.getLevel(raise.item) <= raise.before)
      return;
    if (raise.reason == Frontier::pushed)
      supports.push_back(raise.item);
    else
      replaceByReason(raise.item, reasons[raise.reason]);
  });
  while (!reasons.empty() && reasons.back().depth > frontier.countPlaced()) {
    reasonBounds.resize(reasons.back().supports);
    reasons.pop_back();
  }
  return id;
}

/// Turns the conflict into a reason to raise the item, and its twins with the
/// same release: whichever of them is lowest lies above a support that is none
/// of them. If there is no such support, leaves a conflict and returns false.
bool Search::raiseAboveSupports(ItemId id) {
  std::span<const Units> releases = frontier.getReleases();
  std::vector<ItemId> twins{id};
  Units guard = conflict.getLevel(id);
  for (ItemId support : supports)
    guard = std::max(guard, conflict.take(support) - part.items[id].size);
  for (ItemId twin = nextTwins[id]; twin != id; twin = nextTwins[twin]) {
    work += supports.size();
    if (frontier.getOpenRelease(twin) == releases[id]) {
      twins.push_back(twin);
      guard = std::max(guard, conflict.getLevel(twin));
      std::erase(supports, twin);
    }
  }
  for (ItemId twin : twins)
    conflict.require(twin, guard);
  if (supports.empty())
    return false;

  Reason reason{reasonBounds.size(), 0, 0, frontier.countPlaced()};
  Units level = Frontier::finished;
  for (ItemId support : supports) {
    level = std::min(level, releases[support] + part.items[support].size);
    reasonBounds.push_back({support, 0});
  }
  reason.guards = reasonBounds.size();
  conflict.appendTo(reasonBounds);
  conflict.clear();
  reason.end = reasonBounds.size();
  work += 40 + 2 * (reason.end - reason.supports);

  for (ItemId twin : twins)
    frontier.raise(twin, level, reasons.size());
  reasons.push_back(reason);
  return true;
}

/// Backs out of the conflict. Returns false if there is no way out.
bool Search::recover() {
  while (frontier.countPlaced() > 0) {
    ItemId id = undoPlacement();
    if (supports.empty())
      continue;
    --conflictsUntilRestart;
    if (rules.nogoods)
      nogoods.add(conflict, supports.front());
    if (raiseAboveSupports(id) && propagate())
      return true;
  }
  return false;
}

Verdict Search::run(Work &allowance) {
  auto isComplete = [&] { return frontier.countPlaced() == part.items.size(); };
  while (!exhausted && !isComplete() && work < allowance) {
    if (conflictsUntilRestart <= 0)
      restart();
    frontier.place(branching.choose());
    exhausted = !propagate() && !recover();
  }
  allowance -= std::exchange(work, 0);
  if (exhausted)
    return Verdict::DoesNotFit;
  return isComplete() ? Verdict::Fits : Verdict::Undecided;
}

} // namespace berth::solver
