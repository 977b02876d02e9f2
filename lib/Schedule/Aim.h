// TRANSITION: old names, kept until their users have moved.

#ifndef BERTH_SCHEDULE_AIM_H
#define BERTH_SCHEDULE_AIM_H

#include "Schedule/Objective.h"

namespace berth {

enum class Spending { Nothing, Some, Any };

struct Aim {
  Spending spending = Spending::Nothing;
  std::optional<int64_t> load;
  mlir::Operation *entry = nullptr;
  llvm::function_ref<void(int64_t)> onProgress;

  Aim() = default;
  Aim(Spending spending, std::optional<int64_t> load = {},
      mlir::Operation *entry = nullptr,
      llvm::function_ref<void(int64_t)> onProgress = nullptr)
      : spending(spending), load(load), entry(entry), onProgress(onProgress) {}
  Aim(const Objective &other)
      : Aim(Spending(other.slowdownLimit), other.targetLoad, other.entry,
            other.onProgress) {}
  operator Objective() const {
    return {SlowdownLimit(spending), load, entry, onProgress};
  }
};

struct Allowance {
  double toTile;
};

constexpr Allowance allowanceFor(Spending spending) {
  return {scheduleLimitsFor(SlowdownLimit(spending)).tilingSlowdown};
}

} // namespace berth

#endif // BERTH_SCHEDULE_AIM_H
