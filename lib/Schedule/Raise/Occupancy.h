// What Analysis knows of a function's memory, as sections need it.

#ifndef BERTH_SCHEDULE_RAISE_OCCUPANCY_H
#define BERTH_SCHEDULE_RAISE_OCCUPANCY_H

#include "Analysis/Program.h"
#include "berth/Policy.h"

namespace berth::schedule {

/// Some memory, as far as it can be told apart from other memory.
struct Reach {
  bool mayOverlap(const Reach &other) const;
  void add(const Reach &other);

  OriginSet origins;
  bool isForeign = false;
};

/// When each of a function's own buffers is live, and the load that those of
/// static size make.
struct Occupancy {
  Occupancy(const FunctionModel &model, const Policy &policy);

  int64_t bytesOf(mlir::Value buffer) const;
  int64_t maxLoad() const { return *llvm::max_element(loads); }
  /// Null unless `root` is itself a buffer that the function owns.
  const PointSet *lifeOf(mlir::Value root) const;
  /// The elements of `root`, if it is a constant global.
  mlir::Attribute constantIn(mlir::Value root) const;
  Reach reachOf(mlir::Value root) const;

  const FlowGraph &flow;
  const PointsTo &pointsTo;
  mlir::DataLayout layout;
  int64_t alignment;
  /// The constant globals, and the origins that other memory may overlap.
  OriginSet constants, foreign;
  std::vector<PointSet> lives;
  std::vector<int64_t> loads;
  /// Placement refuses such a program, and the loads mean nothing.
  bool isHuge = false;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_OCCUPANCY_H
