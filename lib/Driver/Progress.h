// Says on standard error how far a long search has come.

#ifndef BERTH_DRIVER_PROGRESS_H
#define BERTH_DRIVER_PROGRESS_H

#include <chrono>
#include <cstdint>

namespace berth {

/// It is silent at first, and then writes a line now and then.
class Progress {
public:
  void operator()(int64_t load);

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now(), last = start;
};

} // namespace berth

#endif // BERTH_DRIVER_PROGRESS_H
