// What Shrink is asked for, and what it may pay.

#ifndef BERTH_SCHEDULE_AIM_H
#define BERTH_SCHEDULE_AIM_H

#include "mlir/IR/Operation.h"

namespace berth {

/// How much time the rewrites may add.
enum class Spending { Nothing, Some, Any };

struct Aim {
  Spending spending = Spending::Nothing;
  /// In place of the least load: the fastest program with this one, if any is
  /// found. Results count while they are live.
  std::optional<int64_t> load;
  /// If given, the above is only for it and all that it calls.
  mlir::Operation *entry = nullptr;
  /// Is told the lowest load so far.
  llvm::function_ref<void(int64_t)> onProgress;
};

/// As parts of the time that the program takes.
struct Allowance {
  double toRemake, toTile;
  /// The nodes that the search for tiles may look at.
  int64_t effort;
};

constexpr Allowance allowanceFor(Spending spending) {
  constexpr Allowance all[] = {
      {0.005, 0.03, 6'000'000}, {0.05, 0.25, 12'000'000}, {0.3, 16, 6'000'000}};
  return all[int(spending)];
}

} // namespace berth

#endif // BERTH_SCHEDULE_AIM_H
