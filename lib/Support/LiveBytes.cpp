#include "Support/LiveBytes.h"

#include <algorithm>
#include <numeric>

using namespace berth;

int64_t berth::estimateBytes(std::span<const int64_t> shape,
                             int64_t elementBytes) {
  int64_t bytes = std::min(elementBytes, maxEstimatedBytes);
  for (int64_t extent : shape) {
    int64_t factor = extent < 0 ? assumedExtent : extent;
    bool saturates = factor && bytes > maxEstimatedBytes / factor;
    bytes = saturates ? maxEstimatedBytes : bytes * factor;
  }
  return bytes;
}

LiveBytes::Peak LiveBytes::peak() const {
  if (changes.empty())
    return {};
  // Ends come before starts, so no partial sum exceeds its point's total.
  std::vector<Change> sorted = changes;
  std::sort(sorted.begin(), sorted.end(), [](Change a, Change b) {
    return a.point != b.point ? a.point < b.point : a.bytes < b.bytes;
  });
  Peak highest{0, sorted.front().point};
  int64_t load = 0;
  for (Change change : sorted) {
    load += change.bytes;
    if (load > highest.load)
      highest = {load, change.point};
  }
  return highest;
}

std::vector<int64_t> LiveBytes::profile(int64_t count) const {
  std::vector<int64_t> bytes(count + 1);
  for (Change change : changes)
    bytes[std::clamp<int64_t>(change.point, 0, count)] += change.bytes;
  bytes.pop_back();
  std::partial_sum(bytes.begin(), bytes.end(), bytes.begin());
  return bytes;
}
