// Says of each tensor of a scheduled region how it is stored, and why it is not
// tiled if it is stored whole.

#ifndef BERTH_SCHEDULE_EXPLAINSTORAGE_H
#define BERTH_SCHEDULE_EXPLAINSTORAGE_H

#include "Schedule/Schedule.h"

namespace berth::schedule {

class StorageExplainer {
public:
  StorageExplainer(const FunctionSchedule &schedule,
                   const RegionSchedule &scheduled);

  /// Returns one sentence on `tensor`, which some node must write.
  std::string explain(int tensor);

private:
  std::string whyNotTiled(int tensor);
  std::string tryLoopAround(int tensor, llvm::ArrayRef<BodyStep> steps,
                            int64_t liveBytes);

  const FunctionSchedule &schedule;
  const RegionSchedule &scheduled;
  const TileableDims &dims;
  /// The function's max load, and where it is reached.
  int64_t maxLoad;
  std::string maxLoadPlace;
  /// The region's loops again, in the nominal time that limits apply to.
  TiledBody nominal;
  llvm::SmallVector<BodyStep> allSteps;
  TilingSearch search;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_EXPLAINSTORAGE_H
