// A half-open interval of program points.

#ifndef BERTH_SUPPORT_INTERVAL_H
#define BERTH_SUPPORT_INTERVAL_H

#include <algorithm>
#include <cstdint>

namespace berth {

/// The points from `begin` up to but not including `end`.
struct Interval {
  bool empty() const { return end <= begin; }
  int64_t size() const { return empty() ? 0 : end - begin; }
  bool contains(int64_t point) const { return begin <= point && point < end; }
  Interval intersect(Interval other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  bool overlaps(Interval other) const { return !intersect(other).empty(); }
  bool operator==(const Interval &) const = default;

  int64_t begin = 0;
  int64_t end = 0;
};

} // namespace berth

#endif // BERTH_SUPPORT_INTERVAL_H
