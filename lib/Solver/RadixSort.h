// Sorting by an integer key, in time linear in the number of entries.

#ifndef BERTH_SOLVER_RADIXSORT_H
#define BERTH_SOLVER_RADIXSORT_H

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace berth::solver {

/// A key and what it belongs to.
using Keyed = std::pair<uint64_t, uint32_t>;

/// A key that orders as the number does.
inline uint64_t toKey(int64_t number) {
  return static_cast<uint64_t>(number) ^ (uint64_t{1} << 63);
}

/// Sorts entries whose second members ascend.
inline void radixSort(std::vector<Keyed> &entries) {
  constexpr int bits = 11;
  constexpr uint64_t mask = (1 << bits) - 1;
  if (entries.size() <= mask) {
    std::ranges::sort(entries);
    return;
  }
  uint64_t varying = 0;
  for (const Keyed &entry : entries)
    varying |= entry.first ^ entries.front().first;
  std::vector<Keyed> sorted(entries.size());
  for (int shift = 0; shift < 64; shift += bits) {
    if ((varying >> shift & mask) == 0)
      continue;
    std::array<size_t, mask + 1> starts{};
    for (const Keyed &entry : entries)
      ++starts[entry.first >> shift & mask];
    size_t total = 0;
    for (size_t &start : starts)
      total += std::exchange(start, total);
    for (const Keyed &entry : entries)
      sorted[starts[entry.first >> shift & mask]++] = entry;
    entries.swap(sorted);
  }
}

} // namespace berth::solver

#endif // BERTH_SOLVER_RADIXSORT_H
