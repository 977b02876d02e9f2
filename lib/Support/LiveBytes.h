// The load over time, added up from lifetimes.

#ifndef BERTH_SUPPORT_LIVEBYTES_H
#define BERTH_SUPPORT_LIVEBYTES_H

#include <cstdint>
#include <map>

namespace berth {

class LiveBytes {
public:
  struct Peak {
    int64_t load = 0;
    /// The first at which it is reached; 0 if nothing was added.
    int64_t point = 0;
  };

  /// At the points from `begin` up to but not including `end`.
  void add(int64_t begin, int64_t end, int64_t amount) {
    changes[begin] += amount;
    changes[end] -= amount;
  }

  Peak peak() const {
    Peak highest{0, changes.empty() ? 0 : changes.begin()->first};
    int64_t load = 0;
    for (auto [point, change] : changes) {
      load += change;
      if (load > highest.load)
        highest = {load, point};
    }
    return highest;
  }

private:
  std::map<int64_t, int64_t> changes;
};

} // namespace berth

#endif // BERTH_SUPPORT_LIVEBYTES_H
