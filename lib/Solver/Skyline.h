// A greedy packer that never looks at pairs of items, and so copes with parts
// in which most items meet.

#ifndef BERTH_SOLVER_SKYLINE_H
#define BERTH_SOLVER_SKYLINE_H

#include "Solver/RangeTree.h"

#include <map>
#include <queue>
#include <tuple>

namespace berth::solver {

class Skyline {
public:
  explicit Skyline(const Part &part);

  /// Fills from the bottom up. Of the items that fit at a level, the one that
  /// is first in `order` goes there.
  Packing pack(std::span<const ItemId> order, Work &work);

private:
  using Rank = RangeTree::Rank;
  template <typename T>
  using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

  /// Where an item is in the tree.
  struct Waiter {
    /// The tree's number for its first range. If there are gaps, the hull of
    /// the ranges follows the last.
    size_t first = 0;
    /// Which of these is ranked.
    size_t watched = 0;
    /// How many more ranges it may look at before it waits under its hull.
    int64_t looks = 0;
  };

  std::map<SectionId, SectionId>::iterator findValley(Range range);
  bool isValley(Range range) const;
  void offer(Range valley);
  void open(Range range);
  void close(Range range);
  void watch(ItemId id, size_t range, Rank rank);
  bool fitsOrWaits(ItemId id, Rank rank);

  const Part &part;
  RangeTree tree;
  std::vector<Waiter> waiters;
  /// The longest runs of sections that are free at this level: begin to end.
  std::map<SectionId, SectionId> valleys;
  /// The valleys formed since the last offers, some of them since merged.
  std::vector<Range> opened;
  /// The best rank within each valley. Valleys that have changed linger here.
  MinHeap<std::pair<Rank, Range>> offers;
  Work spent = 0;
};

/// Longest lived first, and among equals the largest.
std::vector<ItemId> orderByLifetime(const Part &part);

} // namespace berth::solver

#endif // BERTH_SOLVER_SKYLINE_H
