// What one run of a program did with its scratchpad.

#ifndef BERTH_PLAN_TRAFFIC_H
#define BERTH_PLAN_TRAFFIC_H

#include <cstdint>
#include <map>
#include <string>

namespace berth {

struct ScratchpadTraffic {
  /// Loads and stores, counted in elements.
  struct AccessCounts {
    double hitShare() const { return double(hits) / double(all); }

    int64_t all = 0;
    /// The accesses to memory space 1.
    int64_t hits = 0;
  };

  /// The number of DMA transfers, and the bytes that they moved.
  int64_t transfers = 0;
  int64_t bytes = 0;
  /// The accesses of each function that made any, by its name.
  std::map<std::string, AccessCounts> accesses;
};

} // namespace berth

#endif // BERTH_PLAN_TRAFFIC_H
