// Finds which buffers of an arena rest on which. For n live ranges in all, that
// takes O(n log n).

#ifndef BERTH_PLACEMENT_ASSIGN_BUFFERSTACK_H
#define BERTH_PLACEMENT_ASSIGN_BUFFERSTACK_H

#include "Plan/Plan.h"
#include "llvm/ADT/SmallVector.h"

#include <map>

namespace berth {

/// A buffer that lies next below another, while both are live.
struct BufferBelow {
  bool operator==(const BufferBelow &) const = default;

  /// The index of the lower buffer.
  size_t buffer = 0;
  /// The first program point at which nothing lies between the two.
  int64_t point = 0;
};

/// The buffer on top at each program point, as buffers are added from the
/// bottom of an arena up.
class BufferStack {
public:
  /// Puts `buffer`, which has this `index`, on top for its lifetime. Returns
  /// the buffers that were on top then, each once, in the order of the points.
  llvm::SmallVector<BufferBelow> push(size_t index,
                                      const PlannedBuffer &buffer);

  /// Returns the buffers that are on top at some point or take no room. Some
  /// may be listed twice.
  llvm::SmallVector<size_t> tops() const;

private:
  /// The buffer on top from each point on, if any.
  using TopByPoint = std::map<int64_t, std::optional<size_t>>;

  /// Returns the entry that starts at `point`, which it adds if need be.
  TopByPoint::iterator splitAt(int64_t point);

  TopByPoint topFrom = {{0, std::nullopt}};
  llvm::SmallVector<size_t> takingNoRoom;
};

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_BUFFERSTACK_H
