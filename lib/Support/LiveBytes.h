// The sum of the sizes of the buffers that are live at each program point.
//
// A buffer of dynamic size counts as its bound. Without a bound, it is left out
// of any figure that is reported or held against a budget, since it is in no
// arena of fixed size. A heuristic that only weighs buffers against each other
// takes `estimateBytes` for it.

#ifndef BERTH_SUPPORT_LIVEBYTES_H
#define BERTH_SUPPORT_LIVEBYTES_H

#include <cstdint>
#include <span>
#include <vector>

namespace berth {

/// What every estimate, of bytes or of time, takes for a dimension or a trip
/// count that is known only at run time.
constexpr int64_t assumedExtent = 1024;

/// The largest result of `estimateBytes`. Sums of such sizes do not overflow.
constexpr int64_t maxEstimatedBytes = int64_t(1) << 40;

/// Returns the size of a dense buffer. A negative extent is a dynamic one.
int64_t estimateBytes(std::span<const int64_t> shape, int64_t elementBytes);

/// Adds up lifetimes. For questions between changes, see `LiveBytesTree`.
class LiveBytes {
public:
  struct Peak {
    /// The max load: the most bytes that are live at once.
    int64_t load = 0;
    /// The first point with that load; 0 if nothing was added.
    int64_t point = 0;
  };

  /// Makes `bytes` live from `begin` up to but not including `end`.
  void add(int64_t begin, int64_t end, int64_t bytes) {
    changes.push_back({begin, bytes});
    changes.push_back({end, -bytes});
  }
  /// Makes room for `count` calls of `add`.
  void reserve(size_t count) { changes.reserve(2 * count); }

  Peak peak() const;
  /// Returns the live bytes at each of the points from 0 up to `count`, in
  /// linear time. Lifetimes may reach beyond those points.
  std::vector<int64_t> profile(int64_t count) const;

private:
  struct Change {
    int64_t point, bytes;
  };

  std::vector<Change> changes;
};

} // namespace berth

#endif // BERTH_SUPPORT_LIVEBYTES_H
