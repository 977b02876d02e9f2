// The exact search places items from the bottom up and learns from failures.
// The bound on sections is MiniMalloc's (github.com/google/minimalloc).
//
// A failure is explained by a nogood. Placements are undone until one, of item
// b, turns out to have pushed some items up to their bounds in it. Those cannot
// all lie above b, so b lies above one of them: its release rises to the lowest
// of their tops, and the search goes on.
//
// A pinned item starts at its pin, and the items that it meets jump over it. A
// piece lifts its siblings as it rises; if one of them is placed, that is a
// failure, which lasts until that one is undone and lifted.
//
// Invariant: the conflict is always a true nogood that the releases meet. So
// when nothing is left to undo, no packing exists. Each raise is strict, so the
// search ends, though it may take exponential work.

#include "Solver/Search.h"

#include "Solver/Luby.h"

#include <numeric>
#include <tuple>

namespace berth::solver {

Search::Search(const Part &part, const Overlaps &overlaps, Bytes capacity,
               Rules rules, Style style)
    : part(part), overlaps(overlaps), rules(rules),
      frontier(part, overlaps, work),
      branching(part, overlaps, frontier, style, work), conflict(part),
      nogoods(part.items.size(), work), obstacles(part, overlaps, work),
      tied(std::ranges::any_of(part.items,
                               [](const Item &item) {
                                 return item.isPinned() || item.shift > 0 ||
                                        item.hasSiblings();
                               })),
      capacity(capacity), ceiling(capacity / part.unit),
      shortestRun(style.byLength ? 300 : 100), nextTwins(part.items.size()) {
  linkTwins();
  for (ItemId id = 0; tied && id < std::ssize(part.items); ++id)
    frontier.raise(id, std::max(part.items[id].pin, part.items[id].shift),
                   Frontier::pushed);
  exhausted = !propagate();
  lowerCapacity(capacity);
}

void Search::linkTwins() {
  auto shape = [&](ItemId id) {
    const Item &item = part.items[id];
    ItemId alone = item.isPinned() || item.hasSiblings() ? id : -1;
    return std::tuple_cat(std::tie(item.size, item.alignment, item.padding,
                                   item.shift, item.ranges),
                          std::tuple(alone));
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

/// Takes the slices that start at these places in `reasonBounds`.
int32_t Search::addReason(size_t supports, size_t guards, size_t caps) {
  reasons.push_back(
      {supports, guards, caps, reasonBounds.size(), frontier.countPlaced()});
  return reasons.size() - 1;
}

void Search::jumpOverPins(ItemId id) {
  work += 8;
  if (auto run = obstacles.find(id, frontier.getReleases()[id])) {
    size_t first = reasonBounds.size();
    reasonBounds.push_back({id, run->begin});
    frontier.raise(id, run->end, addReason(first, first, first + 1));
  }
}

bool Search::liftSiblings(ItemId id) {
  Units release = frontier.getReleases()[id];
  auto [begin, end] = part.getPieces(id);
  work += end - begin;
  for (ItemId sibling = begin; sibling < end; ++sibling) {
    Units distance = part.items[sibling].shift - part.items[id].shift;
    if (frontier.getReleases()[sibling] >= release + distance)
      continue;
    if (frontier.getOpenRelease(sibling) == Frontier::finished) {
      conflict.require(id, release);
      conflict.cap(sibling, release + distance);
      return false;
    }
    size_t first = reasonBounds.size();
    reasonBounds.push_back({id, distance});
    frontier.raise(sibling, release + distance,
                   addReason(first, first + 1, first + 1));
  }
  return true;
}

bool Search::avoidsNogoods(ItemId id) {
  std::span<const OffsetBound> met =
      nogoods.findMet(id, frontier.getReleases());
  for (auto [item, level] : met)
    conflict.require(item, level);
  return met.empty();
}

/// Follows up the latest raises. On failure, sets the conflict.
bool Search::propagate() {
  auto follow = [&](ItemId id) {
    if (tied)
      jumpOverPins(id);
    return itemFits(id) && avoidsNogoods(id) && (!tied || liftSiblings(id));
  };
  return frontier.visitNewRaises(follow) &&
         frontier.settle(
             [&](SectionId section) { return sectionFits(section); });
}

void Search::replaceByReason(ItemId id, const Reason &reason) {
  Units level = conflict.take(id);
  for (size_t i = reason.supports; i < reason.guards; ++i)
    conflict.require(reasonBounds[i].item, level - reasonBounds[i].level);
  for (size_t i = reason.guards; i < reason.caps; ++i)
    conflict.require(reasonBounds[i].item, reasonBounds[i].level);
  for (size_t i = reason.caps; i < reason.end; ++i)
    conflict.cap(reasonBounds[i].item, reasonBounds[i].level);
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
/// of them, or reaches its cap. If there is no such way out, leaves a conflict
/// and returns false.
bool Search::raiseAboveSupports(ItemId id, std::optional<Units> cap) {
  std::span<const Units> releases = frontier.getReleases();
  twins.assign(1, id);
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
  if (supports.empty() && !cap)
    return false;

  size_t first = reasonBounds.size();
  Units level = cap.value_or(Frontier::finished);
  for (ItemId support : supports) {
    level = std::min(level, releases[support] + part.items[support].size);
    reasonBounds.push_back({support, part.items[support].size});
  }
  conflict.appendTo(reasonBounds);
  size_t caps = reasonBounds.size();
  reasonBounds.insert(reasonBounds.end(), conflict.getCaps().begin(),
                      conflict.getCaps().end());
  conflict.clear();
  work += 40 + 2 * (reasonBounds.size() - first);

  int32_t reason = addReason(first, first + supports.size(), caps);
  for (ItemId twin : twins)
    frontier.raise(twin, level, reason);
  return true;
}

/// Backs out of the conflict. Returns false if there is no way out.
bool Search::recover() {
  while (frontier.countPlaced() > 0) {
    ItemId id = undoPlacement();
    std::optional<Units> cap = conflict.takeCap(id);
    if (supports.empty() && !cap)
      continue;
    --conflictsUntilRestart;
    if (rules.nogoods && !cap && conflict.getCaps().empty())
      nogoods.add(conflict, supports.front());
    if (raiseAboveSupports(id, cap) && propagate())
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
