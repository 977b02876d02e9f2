// Skyline packing, after the best-fit heuristic of Burke, Kendall and Whitwell,
// "A new placement heuristic for the orthogonal stock-cutting problem", 2004.
//
// A level rises from one item's top to the next. Invariant: a section is in a
// valley exactly if nothing placed there reaches above the level. An item with
// gaps waits in the tree under one range, and moves on to another if that one
// is not free; after too many moves, it waits until its gaps are free as well.
// Cost: O(n) queries of a RangeTree for n ranges.
// Items with many gaps tend to wait until the end; first fit suits them better.

#include "Solver/Skyline.h"

namespace berth::solver {

/// The work of one change to a map or a heap.
constexpr Work changeCost = 30;

/// Items with gaps could otherwise move at every level.
constexpr int64_t looksPerRange = 2;
constexpr int64_t looksToShare = 200'000;

static std::vector<Range> listRanges(const Part &part) {
  std::vector<Range> ranges;
  for (const Item &item : part.items) {
    ranges.insert(ranges.end(), item.ranges.begin(), item.ranges.end());
    if (item.ranges.size() > 1)
      ranges.push_back({item.ranges.front().begin, item.ranges.back().end});
  }
  return ranges;
}

Skyline::Skyline(const Part &part) : part(part), tree(listRanges(part)) {
  size_t count = 0;
  for (const Item &item : part.items) {
    waiters.push_back({count});
    count += item.ranges.size() + (item.ranges.size() > 1);
  }
}

/// The valley that holds the whole range, or `valleys.end()`.
std::map<SectionId, SectionId>::iterator Skyline::findValley(Range range) {
  spent += changeCost / 2;
  auto after = valleys.upper_bound(range.begin);
  if (after == valleys.begin() || std::prev(after)->second < range.end)
    return valleys.end();
  return std::prev(after);
}

void Skyline::offer(Range valley) {
  spent += changeCost;
  Rank rank = tree.findBest(valley, spent);
  if (rank != RangeTree::unranked)
    offers.emplace(rank, valley);
}

void Skyline::open(Range range) {
  spent += changeCost;
  auto after = valleys.lower_bound(range.end);
  if (after != valleys.end() && after->first == range.end) {
    range.end = after->second;
    after = valleys.erase(after);
  }
  if (after != valleys.begin() && std::prev(after)->second == range.begin)
    range.begin = std::prev(after)->first;
  valleys.insert_or_assign(after, range.begin, range.end);
  opened.push_back(range);
}

bool Skyline::isValley(Range range) const {
  auto valley = valleys.find(range.begin);
  return valley != valleys.end() && valley->second == range.end;
}

void Skyline::close(Range range) {
  auto valley = findValley(range);
  Range left{valley->first, range.begin};
  Range right{range.end, valley->second};
  auto after = valleys.erase(valley);
  for (Range rest : {left, right})
    if (rest.begin < rest.end) {
      valleys.emplace_hint(after, rest.begin, rest.end);
      offer(rest);
    }
}

void Skyline::watch(ItemId id, size_t range, Rank rank) {
  Waiter &waiter = waiters[id];
  tree.setRank(waiter.first + waiter.watched, RangeTree::unranked, spent);
  waiter.watched = range;
  tree.setRank(waiter.first + range, rank, spent);
}

/// Either way, the range that the item was found under leaves the tree.
bool Skyline::fitsOrWaits(ItemId id, Rank rank) {
  const std::vector<Range> &ranges = part.items[id].ranges;
  Waiter &waiter = waiters[id];
  size_t hull = ranges.size();
  for (size_t step = 1; waiter.watched != hull && step < hull; ++step) {
    size_t range = (waiter.watched + step) % ranges.size();
    --waiter.looks;
    if (findValley(ranges[range]) == valleys.end()) {
      watch(id, waiter.looks > 0 ? range : hull, rank);
      return false;
    }
  }
  watch(id, 0, RangeTree::unranked);
  return true;
}

Packing Skyline::pack(std::span<const ItemId> order, Work &work) {
  for (Rank rank = 0; rank < std::ssize(order); ++rank) {
    ItemId id = order[rank];
    waiters[id].looks = looksPerRange * part.items[id].ranges.size() +
                        looksToShare / order.size();
    watch(id, 0, rank);
  }
  valleys.clear();
  open({0, static_cast<SectionId>(part.loads.size())});

  std::vector<Units> offsets(order.size());
  MinHeap<std::pair<Units, ItemId>> tops;
  for (Units level = 0;;) {
    for (Range valley : opened)
      if (isValley(valley))
        offer(valley);
    opened.clear();
    // Until the level rises, valleys only shrink, so none is offered twice.
    while (!offers.empty()) {
      auto [rank, valley] = offers.top();
      offers.pop();
      if (!isValley(valley))
        continue;
      ItemId id = order[rank];
      if (!fitsOrWaits(id, rank)) {
        offer(valley);
        continue;
      }
      const Item &item = part.items[id];
      offsets[id] = item.alignUp(level);
      tops.emplace(offsets[id] + item.size, id);
      for (Range range : item.ranges)
        close(range);
    }
    if (tops.empty())
      break;
    level = tops.top().first;
    for (; !tops.empty() && tops.top().first == level; tops.pop())
      for (Range range : part.items[tops.top().second].ranges)
        open(range);
  }
  work += std::exchange(spent, 0);
  return makePacking(part, std::move(offsets));
}

std::vector<ItemId> orderByLifetime(const Part &part) {
  return sortItems(part, [&](ItemId id) {
    return std::pair(part.items[id].countSections(), part.items[id].size);
  });
}

} // namespace berth::solver
