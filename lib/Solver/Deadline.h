// The one place where the solver looks at a clock.

#ifndef BERTH_SOLVER_DEADLINE_H
#define BERTH_SOLVER_DEADLINE_H

#include "berth/Solver.h"

namespace berth::solver {

class Deadline {
public:
  /// One that never passes.
  Deadline() = default;
  explicit Deadline(const Options &options)
      : limit(options.timeLimit), stop(options.stop),
        start(limit ? Clock::now() : Clock::time_point()) {}

  bool hasPassed() const {
    return (stop && stop->load(std::memory_order_relaxed)) ||
           (limit && Clock::now() - start >= *limit);
  }

  /// For a loop of short steps: looks only at some of them.
  bool hasPassedAt(size_t step) const { return step % 256 == 0 && hasPassed(); }

private:
  using Clock = std::chrono::steady_clock;

  std::optional<std::chrono::nanoseconds> limit;
  const std::atomic<bool> *stop = nullptr;
  Clock::time_point start;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_DEADLINE_H
