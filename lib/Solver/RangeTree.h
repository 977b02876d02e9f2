// Finds the best of a fixed set of ranges that lies within a given one.

#ifndef BERTH_SOLVER_RANGETREE_H
#define BERTH_SOLVER_RANGETREE_H

#include "Solver/Part.h"

namespace berth::solver {

class RangeTree {
public:
  /// Lower is better.
  using Rank = int32_t;
  static constexpr Rank unranked = std::numeric_limits<Rank>::max();

  /// All ranges start unranked, and so cannot be found.
  explicit RangeTree(std::span<const Range> ranges);

  /// Where the tree keeps a range.
  using Slot = uint32_t;
  Slot getSlot(size_t range) const { return slots[range]; }

  void setRank(Slot slot, Rank rank, Work &work);

  /// Ranks all ranges at once, in linear time.
  void setRanks(std::span<const Rank> ranks, Work &work);

  /// The best rank of a range that begins at or after `bounds.begin` and ends
  /// at or before `bounds.end`, or `unranked`.
  Rank findBest(Range bounds, Work &work) const;

private:
  static constexpr size_t width = 8;
  using Lanes = std::array<int32_t, width>;

  /// For each child: the best rank below it, the latest begin and the earliest
  /// end. In the lowest nodes, a child is one range.
  struct alignas(32) Node {
    Lanes ranks, begins, ends;
  };
  /// For each child: the earliest begin and the latest end.
  struct alignas(64) Hulls {
    Lanes begins, ends;
  };
  struct Entry {
    Range range;
    uint32_t index;
  };

  static void arrange(std::span<Entry> entries, size_t slots);
  void descend(size_t level, size_t index, Range bounds, Rank &best,
               Work &work) const;

  /// The first node of each level, from the lowest to the root. Slot `i` of a
  /// level is node `i` of the level below.
  std::vector<size_t> levels;
  std::vector<Node> nodes;
  /// For the nodes above the lowest.
  std::vector<Hulls> hulls;
  /// For each range, its slot in the lowest level.
  std::vector<Slot> slots;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_RANGETREE_H
