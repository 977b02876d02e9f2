// Gives the buffers of one arena their offsets.
//
// The solver packs constants. So an arena that has a buffer of symbolic size is
// packed for typical sizes, and then keeps that order at any others: each
// buffer starts where the highest of those below it ends.

#ifndef BERTH_PLACEMENT_ASSIGN_PACK_H
#define BERTH_PLACEMENT_ASSIGN_PACK_H

#include "Placement/Assign/PlacementDecision.h"
#include "berth/Solver.h"

namespace berth {

/// The buffers of one arena, as the solver sees them.
struct PackedArena {
  /// For each buffer of `problem`, its index in the plan.
  llvm::SmallVector<size_t> members;
  solver::Problem problem;
  solver::Solution solution;
};

/// Solves the arena with this `index`, and sets its alignment and whether it is
/// symbolic. Fails, with an error, if it is above Berth's limits.
mlir::FailureOr<PackedArena> packArena(unsigned index,
                                       const FunctionAnalyses &analyses,
                                       PlacementDecision &decision);

/// Records the size of the arena with this `index`, and the offsets of its
/// buffers, in `decision`.
ArenaLayout assignOffsets(unsigned index, const PackedArena &packed,
                          const FunctionAnalyses &analyses,
                          PlacementDecision &decision);

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_PACK_H
