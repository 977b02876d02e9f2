// Live bytes that a rewrite keeps up to date as it changes lifetimes. This is a
// segment tree, so each change and each query takes logarithmic time.

#ifndef BERTH_SUPPORT_LIVEBYTESTREE_H
#define BERTH_SUPPORT_LIVEBYTESTREE_H

#include "Support/Interval.h"

#include <vector>

namespace berth {

class LiveBytesTree {
public:
  /// Starts from the live bytes at each point, as `LiveBytes::profile` gives
  /// them. Later calls ignore the points outside that profile.
  explicit LiveBytesTree(const std::vector<int64_t> &profile);

  /// Adds `bytes`, which may be negative, at each of `points`.
  void add(Interval points, int64_t bytes);
  /// Returns the most live bytes at any of `points`; 0 if there is no point.
  int64_t maxIn(Interval points) const;
  int64_t maxLoad() const { return maxIn(all); }

private:
  struct Subtree {
    /// The bytes that were added at all its points, and at no larger subtree.
    int64_t added = 0;
    /// The highest sum of `added` on a path from here to a leaf.
    int64_t max = 0;
  };

  void build(size_t index, Interval covered,
             const std::vector<int64_t> &profile);
  void add(size_t index, Interval covered, Interval points, int64_t bytes);
  int64_t maxIn(size_t index, Interval covered, Interval points) const;
  void updateMax(size_t index);

  Interval all;
  /// The root is at 1, and the children of `i` are at `2 * i` and `2 * i + 1`.
  std::vector<Subtree> subtrees;
};

} // namespace berth

#endif // BERTH_SUPPORT_LIVEBYTESTREE_H
