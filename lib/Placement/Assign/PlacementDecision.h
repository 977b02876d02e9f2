// All that is decided about one function before any of it is rewritten.
// Deciding changes no IR.

#ifndef BERTH_PLACEMENT_ASSIGN_PLACEMENTDECISION_H
#define BERTH_PLACEMENT_ASSIGN_PLACEMENTDECISION_H

#include "Placement/Assign/ReusableOutputs.h"
#include "Placement/Assign/StorageAssignment.h"
#include "Plan/Plan.h"

namespace berth {

/// What the plan, which holds only constants, cannot say of an arena.
struct ArenaLayout {
  /// The size in bytes, which is a constant unless the arena is symbolic.
  SizeExpr size;
  /// The indices of its buffers in the plan, from the bottom up.
  llvm::SmallVector<size_t> bottomUp;
};

struct PlacementDecision {
  /// Prints each arena, and each buffer with the reasons for its storage class
  /// and for its offset. `analyses` are those that the decision was made from.
  void print(llvm::raw_ostream &out, const FunctionAnalyses &analyses) const;

  StorageAssignment assignment;
  FunctionPlan plan;
  /// The value that makes each of `plan.buffers`.
  std::vector<mlir::Value> buffers;
  /// The offset of each of `plan.buffers`; null unless its arena is symbolic.
  std::vector<SizeExpr> symbolicOffsets;
  /// One entry for each of `plan.arenas`.
  std::vector<ArenaLayout> arenaLayouts;
  /// The outputs in which some temporary lies.
  std::vector<ReusableOutput> reusedOutputs;
};

/// Gives an offset to each buffer that `assignment` puts in an arena. Fails,
/// with an error, if a size or an alignment is above Berth's limits.
mlir::FailureOr<PlacementDecision>
decidePlacement(const FunctionAnalyses &analyses, StorageAssignment assignment);

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_PLACEMENTDECISION_H
