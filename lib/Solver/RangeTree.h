// Finds the best of a fixed set of ranges that lies within a given one.

#ifndef BERTH_SOLVER_RANGETREE_H
#define BERTH_SOLVER_RANGETREE_H

#include "Solver/Part.h"

namespace berth::solver {

class RangeTree {
public:
  /// Lower is better. Not negative, and no two ranges have the same.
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

  struct Found {
    Rank rank = unranked;
    Slot slot = 0;
    explicit operator bool() const { return rank != unranked; }
  };

  /// The best range that begins at or after `bounds.begin` and ends at or
  /// before `bounds.end`.
  Found findBest(Range bounds, Work &work) const;

  /// The best of those that also begins at or before `reach.begin` and ends at
  /// or after `reach.end`.
  Found findBest(Range bounds, Range reach, Work &work) const;

private:
  static constexpr size_t width = 16;
  using Lanes = std::array<int32_t, width>;

  /// For each child: the best rank below it, the latest begin and the earliest
  /// end. In the lowest nodes, a child is one range.
  struct alignas(64) Node {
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
  template <bool MustReach>
  Found search(Range bounds, Range reach, Work &work) const;

  /// The first node of each level, from the lowest to the root. Slot `i` of a
  /// level is node `i` of the level below.
  std::vector<size_t> levels;
  std::vector<Node> nodes;
  /// For the nodes above the lowest.
  std::vector<Hulls> hulls;
  /// For each range, its slot in the lowest level.
  std::vector<Slot> slots;
  /// For each begin, the earliest end of a range that begins there or later.
  /// It turns most slivers away without a search.
  std::vector<SectionId> earliestEnds;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_RANGETREE_H
