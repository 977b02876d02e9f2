// The rewrites that lower the max load, as a pass.

#ifndef BERTH_TRANSFORMS_SHRINK_REDUCELOADPASS_H
#define BERTH_TRANSFORMS_SHRINK_REDUCELOADPASS_H

#include "Transforms/Shrink/Shrink.h"
#include "berth/Passes.h"

namespace berth {

/// What the shrinker is asked for in the entry function and all that it calls.
struct ShrinkGoal {
  EntrySlowdown slowdown = EntrySlowdown::ByLevel;
  /// The max load that suffices. With none, it seeks the least.
  std::optional<int64_t> targetLoad = std::nullopt;

  bool operator==(const ShrinkGoal &) const = default;
};

/// The pass fills in `result`, if that is given, and tells `onProgress` the
/// lowest load so far.
std::unique_ptr<mlir::Pass>
createReduceLoadPass(const CompileOptions &options, const ShrinkGoal &goal,
                     Shrunk *result = nullptr,
                     std::function<void(int64_t)> onProgress = {});

} // namespace berth

#endif // BERTH_TRANSFORMS_SHRINK_REDUCELOADPASS_H
