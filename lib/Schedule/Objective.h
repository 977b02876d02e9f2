// What a schedule should achieve, and how much time it may add for that.

#ifndef BERTH_SCHEDULE_OBJECTIVE_H
#define BERTH_SCHEDULE_OBJECTIVE_H

#include "mlir/IR/Operation.h"

namespace berth {

/// How much slower the rewrites may make a program: as at `-O2`, as at `-Oz`,
/// or as much as a budget takes.
enum class SlowdownLimit { Negligible, Moderate, Any };

struct Objective {
  SlowdownLimit slowdownLimit = SlowdownLimit::Negligible;
  /// If given, the goal is the fastest program with this max load, in place of
  /// the least max load. Results count while they are live.
  std::optional<int64_t> targetLoad = std::nullopt;
  /// If given, the objective holds only for this function and all that it
  /// calls.
  mlir::Operation *entry = nullptr;
  /// If given, this is called with the lowest max load so far.
  llvm::function_ref<void(int64_t)> onProgress = nullptr;
};

/// What a `SlowdownLimit` means in numbers.
struct ScheduleLimits {
  /// The shares of the nominal time that each rewrite may add.
  double rematerializationSlowdown, tilingSlowdown;
  /// The nodes that one try of the tile search may look at.
  int64_t effort;
};

constexpr ScheduleLimits scheduleLimitsFor(SlowdownLimit limit) {
  constexpr ScheduleLimits all[] = {
      {0.005, 0.03, 6'000'000}, {0.05, 0.25, 12'000'000}, {0.3, 16, 6'000'000}};
  return all[int(limit)];
}

} // namespace berth

#endif // BERTH_SCHEDULE_OBJECTIVE_H
