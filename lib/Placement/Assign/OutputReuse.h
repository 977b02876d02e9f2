// Output reuse: moves temporaries out of an arena, into results that are not
// live yet.

#ifndef BERTH_PLACEMENT_ASSIGN_OUTPUTREUSE_H
#define BERTH_PLACEMENT_ASSIGN_OUTPUTREUSE_H

#include "Placement/Assign/Pack.h"

namespace berth {

/// If that makes the arena smaller, moves some buffers of `arena` into those
/// `outputs` that are in its memory space, and records that in `decision`. The
/// other buffers stay in `arena`, packed anew.
void reuseOutputs(llvm::ArrayRef<ReusableOutput> outputs, PackedArena &arena,
                  const FunctionAnalyses &analyses,
                  PlacementDecision &decision);

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_OUTPUTREUSE_H
