// Skyline packing. A level rises from one item's top to the next, and each
// valley takes the best item that lies within it.
//
// Invariant: a section is in a valley exactly if nothing that starts at or
// below the level reaches above it there. An item with gaps waits in the tree
// under one range, and moves on to another if that one is not free; after too
// many moves, it waits until its gaps are free as well. An item that would run
// into a pin sleeps until the level has passed that pin.
//
// Cost: O(n) queries of a RangeTree for n ranges, and one for each sleep.
// Items with many gaps tend to wait until the end; first fit suits them better.

#include "Solver/Skyline.h"

#include "Solver/Shelves.h"
#include "Solver/Valleys.h"

#include <queue>

namespace berth::solver {
namespace {

/// The work of one change to a heap.
constexpr Work changeCost = 25;

/// Items with gaps could otherwise move at every level.
constexpr int64_t looksPerRange = 2;
constexpr int64_t looksToShare = 200'000;

using Rank = RangeTree::Rank;

/// Lowest key first. Ties cannot change a packing, so they cost no comparison.
template <typename Key, typename Value>
class MinHeap {
public:
  void push(Key key, Value value) { heap.push({key, value}); }
  bool empty() const { return heap.empty(); }
  Key getLowest() const {
    return empty() ? std::numeric_limits<Key>::max() : heap.top().key;
  }
  Value pop() {
    Value value = heap.top().value;
    heap.pop();
    return value;
  }

private:
  struct Entry {
    Key key;
    Value value;
    bool operator<(const Entry &other) const { return key > other.key; }
  };
  std::priority_queue<Entry> heap;
};

} // namespace

class Skyline::Pass {
public:
  Pass(const Skyline &skyline, std::span<const ItemId> order, Work &work);
  Packing run(const Deadline &deadline);

private:
  /// Where an item is in the tree.
  struct Waiter {
    /// Which of its steps is ranked.
    uint32_t step = 0;
    /// How many more steps it may look at before it waits under its hull.
    int32_t looks = 0;
  };

  std::span<const Step> getSteps(ItemId id) const;
  void close(Range range, Range valley);
  void offerFreshValleys();
  void watch(ItemId id, size_t step, Rank rank);
  bool isFreeOrWaits(ItemId id, Rank rank);
  bool missesPinsOrSleeps(ItemId id, Rank rank, Units base);
  void fill(Range valley, Rank rank);
  void enterLevel();
  bool rise();

  const Skyline &skyline;
  std::span<const ItemId> order;
  Work &work;
  RangeTree stepTree, pinTree;
  std::vector<Waiter> waiters;
  std::vector<Units> offsets;

  Units level = 0;
  Valleys valleys;
  /// The valleys formed since the last offers, some of them since merged.
  std::vector<Range> fresh;
  /// The best rank within each valley. Valleys that have changed linger here.
  MinHeap<Rank, Range> offers;
  MinHeap<Units, Range> tops;
  MinHeap<Units, Rank> sleepers;
  /// The first pin that the level has not reached.
  size_t nextPin = 0;
};

void Skyline::listSteps() {
  steps.reserve(part.items.size());
  firstSteps.reserve(part.items.size() + 1);
  for (const Item &item : part.items) {
    firstSteps.push_back(steps.size());
    if (item.isPinned())
      for (Range range : item.ranges)
        pins.push_back({item.pin, item.pin + item.size, range});
    if (item.isPinned() || item.piecesBefore > 0)
      continue;
    Range hull = item.ranges.front();
    for (const Item &piece : std::span(&item, item.piecesAfter + 1))
      for (Range range : piece.ranges) {
        steps.push_back({range, piece.shift + piece.size});
        hull = {std::min(hull.begin, range.begin),
                std::max(hull.end, range.end)};
      }
    if (steps.size() > firstSteps.back() + 1)
      steps.push_back({hull, 0});
  }
  firstSteps.push_back(steps.size());
}

Skyline::Skyline(const Part &part) : part(part) {
  if (!part.hasGaps() && !part.hasPins()) {
    terraces.emplace(part);
    return;
  }
  listSteps();
  std::vector<Range> ranges(steps.size());
  std::ranges::transform(steps, ranges.begin(), &Step::range);
  stepTree = RangeTree(ranges);

  // With its ends swapped, a pin is "within" the ranges that it meets.
  std::ranges::sort(pins);
  ranges.clear();
  for (const Pin &pin : pins)
    ranges.push_back({pin.range.end, pin.range.begin});
  pinTree = RangeTree(ranges);
}

Skyline::Pass::Pass(const Skyline &skyline, std::span<const ItemId> order,
                    Work &work)
    : skyline(skyline), order(order), work(work), stepTree(skyline.stepTree),
      pinTree(skyline.pinTree), waiters(order.size()),
      offsets(skyline.part.getPins()), valleys(skyline.part.loads.size()) {
  std::vector<Rank> ranks(skyline.steps.size(), RangeTree::unranked);
  for (Rank rank = 0; rank < std::ssize(order); ++rank)
    if (!getSteps(order[rank]).empty())
      ranks[skyline.firstSteps[order[rank]]] = rank;
  stepTree.setRanks(ranks, work);
  for (ItemId id = 0; id < std::ssize(order); ++id)
    waiters[id].looks =
        looksPerRange * getSteps(id).size() + looksToShare / order.size();
  for (size_t pin = 0; pin < skyline.pins.size(); ++pin)
    pinTree.setRank(pinTree.getSlot(pin), pin, work);
  work += 200 + 10 * order.size();
}

/// Without the hull.
std::span<const Skyline::Step> Skyline::Pass::getSteps(ItemId id) const {
  size_t count = skyline.firstSteps[id + 1] - skyline.firstSteps[id];
  return std::span(skyline.steps)
      .subspan(skyline.firstSteps[id], count - (count > 1));
}

void Skyline::Pass::close(Range range, Range valley) {
  valleys.remove(valley);
  for (Range rest :
       {Range{valley.begin, range.begin}, Range{range.end, valley.end}})
    if (rest.begin < rest.end) {
      valleys.add(rest);
      fresh.push_back(rest);
    }
}

void Skyline::Pass::offerFreshValleys() {
  for (Range valley : fresh)
    if (valleys.isValley(valley))
      if (RangeTree::Found found = stepTree.findBest(valley, work))
        offers.push(found.rank, valley);
  fresh.clear();
}

void Skyline::Pass::watch(ItemId id, size_t step, Rank rank) {
  size_t first = skyline.firstSteps[id];
  stepTree.setRank(stepTree.getSlot(first + waiters[id].step),
                   RangeTree::unranked, work);
  waiters[id].step = step;
  stepTree.setRank(stepTree.getSlot(first + step), rank, work);
}

bool Skyline::Pass::isFreeOrWaits(ItemId id, Rank rank) {
  std::span<const Step> steps = getSteps(id);
  Waiter &waiter = waiters[id];
  size_t hull = steps.size();
  for (size_t i = 1; i < hull && waiter.step != hull; ++i) {
    size_t step = (waiter.step + i) % steps.size();
    --waiter.looks;
    work += 8;
    if (!valleys.find(steps[step].range)) {
      watch(id, waiter.looks > 0 ? step : hull, rank);
      return false;
    }
  }
  return true;
}

bool Skyline::Pass::missesPinsOrSleeps(ItemId id, Rank rank, Units base) {
  if (nextPin == skyline.pins.size())
    return true;
  std::span<const Step> steps = getSteps(id);
  for (size_t step = 0; step < steps.size(); ++step) {
    auto [range, rise] = steps[step];
    Rank pin = pinTree.findBest({range.begin + 1, range.end - 1}, work).rank;
    if (pin != RangeTree::unranked && skyline.pins[pin].bottom < base + rise) {
      // The pin's top opens the only valley that can hold this step.
      watch(id, step, RangeTree::unranked);
      sleepers.push(skyline.pins[pin].top, rank);
      return false;
    }
  }
  return true;
}

void Skyline::Pass::fill(Range valley, Rank rank) {
  ItemId id = order[rank];
  const Item &item = skyline.part.items[id];
  Units offset = item.alignUp(level + item.shift);
  Units base = offset - item.shift;
  work += changeCost;
  if (!isFreeOrWaits(id, rank) || !missesPinsOrSleeps(id, rank, base)) {
    fresh.push_back(valley);
    return;
  }
  watch(id, 0, RangeTree::unranked);
  skyline.part.setOffset(id, offset, offsets);
  std::span<const Step> steps = getSteps(id);
  for (auto [range, rise] : steps) {
    close(range, steps.size() == 1 ? valley : *valleys.find(range));
    tops.push(base + rise, range);
    work += 2 * changeCost;
  }
}

void Skyline::Pass::enterLevel() {
  while (tops.getLowest() == level)
    fresh.push_back(valleys.open(tops.pop()));
  while (sleepers.getLowest() == level) {
    Rank rank = sleepers.pop();
    watch(order[rank], waiters[order[rank]].step, rank);
  }
  size_t firstPin = nextPin;
  for (; nextPin < skyline.pins.size(); ++nextPin) {
    const Pin &pin = skyline.pins[nextPin];
    if (pin.bottom > level)
      break;
    pinTree.setRank(pinTree.getSlot(nextPin), RangeTree::unranked, work);
    close(pin.range, *valleys.find(pin.range));
    tops.push(pin.top, pin.range);
  }
  // A pin can cut a valley back to one that is listed already.
  if (nextPin > firstPin) {
    std::ranges::sort(fresh);
    fresh.erase(std::ranges::unique(fresh).begin(), fresh.end());
  }
}

/// Returns false if there is no next level.
bool Skyline::Pass::rise() {
  level = tops.getLowest();
  if (nextPin < skyline.pins.size())
    level = std::min(level, skyline.pins[nextPin].bottom);
  else if (tops.empty())
    return false;
  enterLevel();
  return true;
}

Packing Skyline::Pass::run(const Deadline &deadline) {
  tops.push(0, {0, static_cast<SectionId>(skyline.part.loads.size())});
  size_t count = 0;
  while (rise())
    for (offerFreshValleys(); !offers.empty(); offerFreshValleys()) {
      if (deadline.hasPassedAt(++count))
        return shelveTheRest(skyline.part, std::move(offsets));
      // Until the level rises, valleys only shrink, so none is offered twice.
      Rank rank = offers.getLowest();
      if (Range valley = offers.pop(); valleys.isValley(valley))
        fill(valley, rank);
    }
  return makePacking(skyline.part, std::move(offsets));
}

Packing Skyline::pack(std::span<const ItemId> order, Work &work,
                      const Deadline &deadline, Fill fill) const {
  if (terraces)
    return terraces->pack(order, fill, work, deadline);
  return Pass(*this, order, work).run(deadline);
}

} // namespace berth::solver
