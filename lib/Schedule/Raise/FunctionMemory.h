// What fusion regions need to know of the buffers of a function.

#ifndef BERTH_SCHEDULE_RAISE_FUNCTIONMEMORY_H
#define BERTH_SCHEDULE_RAISE_FUNCTIONMEMORY_H

#include "Analysis/Program.h"
#include "berth/Policy.h"

namespace berth::schedule {

/// When each of a function's own buffers is live, and the live bytes of those
/// that have a static size and are in the default memory space.
struct FunctionMemory {
  FunctionMemory(const FunctionModel &model, const Policy &policy);

  /// Returns what `buffer` adds to the live bytes.
  int64_t bytesOf(mlir::Value buffer) const;
  int64_t maxLoad() const { return *llvm::max_element(liveBytes); }
  /// Returns the lifetime of `root` if it is a buffer that the function owns,
  /// and otherwise null.
  const PointSet *lifetimeOf(mlir::Value root) const;
  /// Returns the elements of `root` if it is a constant global, or else null.
  mlir::Attribute constantIn(mlir::Value root) const;

  const FlowGraph &flow;
  const PointsTo &pointsTo;
  mlir::DataLayout layout;
  int64_t alignment;

  /// The lifetime of each origin, and the live bytes at each program point.
  std::vector<PointSet> lifetimes;
  std::vector<int64_t> liveBytes;
  /// Whether the sizes add up to more than placement accepts. The live bytes
  /// then mean nothing.
  bool isHuge = false;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_FUNCTIONMEMORY_H
