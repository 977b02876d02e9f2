// The schedule of a function: for each fusion region, its graph after the
// rewrites, its tile loops, and the kernel of each tile. Deciding a schedule
// does not touch the program, and applying one decides nothing.
//
// Regions share only the function's max load: none is made slower to get below
// the others.

#ifndef BERTH_SCHEDULE_SCHEDULE_H
#define BERTH_SCHEDULE_SCHEDULE_H

#include "Plan/Savings.h"
#include "Schedule/Objective.h"
#include "Schedule/Raise/FusionRegions.h"
#include "Schedule/Rewrites/RewriteLog.h"
#include "Schedule/Tile/TilingSearch.h"

#include <deque>

namespace berth::schedule {

/// The max load of a region's graph after one rewrite.
struct RewriteResult {
  /// The name under which the summary and the JSON credit the rewrite.
  llvm::StringRef name;
  int64_t peak = 0;
};

/// The members refer to each other, so this can be neither copied nor moved.
struct RegionSchedule {
  explicit RegionSchedule(FusionRegion region);
  RegionSchedule(const RegionSchedule &) = delete;

  /// Returns the function's max load while the region runs.
  int64_t maxLoad() const { return region.outsideBytes + plan.peak; }
  /// Returns whether the schedule is smaller than the ops as they are written,
  /// or as small and faster. Only then is it applied.
  bool isGain() const;

  /// The region, whose graph the rewrites have changed.
  FusionRegion region;
  double workAsWritten;
  llvm::SmallVector<RewriteResult, 8> rewrites;
  RewriteLog log;
  std::optional<TileableDims> dims;
  TilePlan plan;
  /// The loops of `plan`, traced and priced by their kernels.
  std::optional<TiledBody> body;
};

struct FunctionSchedule {
  /// Returns the function's max load under this schedule.
  int64_t maxLoad() const;
  /// Prints each region's graph, rewrites, loops and kernels, and for each
  /// buffer why it is stored as it is. That takes further searches.
  void print(llvm::raw_ostream &os) const;

  mlir::FunctionOpInterface function;
  Objective objective;
  std::deque<RegionSchedule> regions;
  std::vector<RegionBarrier> unraisedOps;
  int64_t loadOutsideRegions = 0;
};

FunctionSchedule decideSchedule(const FunctionModel &model,
                                const BufferAliasAnalysis &aliases,
                                const Policy &policy,
                                const Objective &objective);

/// Replaces the ops of each region that gains, and adds the gains to `savings`.
/// The schedule and the function's model are then out of date.
void applySchedule(const FunctionSchedule &schedule, const Policy &policy,
                   RewriteSavings &savings);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_SCHEDULE_H
