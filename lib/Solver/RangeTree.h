// Finds the best of a fixed set of ranges that lies within a given one.

#ifndef BERTH_SOLVER_RANGETREE_H
#define BERTH_SOLVER_RANGETREE_H

#include "Solver/Part.h"

#include <limits>

namespace berth::solver {

class RangeTree {
public:
  /// Lower is better.
  using Rank = int32_t;
  static constexpr Rank unranked = std::numeric_limits<Rank>::max();

  /// All ranges start unranked, and so cannot be found.
  explicit RangeTree(std::span<const Range> ranges);

  void setRank(size_t range, Rank rank, Work &work);

  /// The best rank of a range within `bounds`, or `unranked`.
  Rank findBest(Range bounds, Work &work) const;

private:
  struct Node {
    /// The union and the intersection of the ranges below. The intersection may
    /// end before it begins.
    Range outer, inner;
    Rank best = unranked;
  };
  using Entry = std::pair<Range, size_t>;

  void build(size_t node, std::span<Entry> entries, bool byEnd);
  void descend(size_t node, Range bounds, Rank &best, Work &work) const;

  /// The root is node 1, and the children of node i are 2i and 2i + 1.
  std::vector<Node> nodes;
  std::vector<size_t> leaves;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_RANGETREE_H
