// Carries out a decision: arenas, views, deallocations and marks.
//
//                                   %arena = memref.alloc() : memref<128xi8>
//   %a = memref.alloc()             %a = memref.view %arena[%c0][]
//   %b = memref.alloc()       =>    %b = memref.view %arena[%c64][]
//   "use"(%a, %b)                   "use"(%a, %b)
//   memref.dealloc %a               memref.dealloc %arena

#ifndef BERTH_PLACEMENT_REWRITE_REWRITE_H
#define BERTH_PLACEMENT_REWRITE_REWRITE_H

#include "Placement/Assign/PlacementDecision.h"

namespace berth {

/// Rewrites the function of `analyses`, and its calls if it is internal. The
/// analyses, and the values in `decision`, are out of date afterwards.
mlir::LogicalResult applyDecision(const FunctionAnalyses &analyses,
                                  const PlacementDecision &decision);

} // namespace berth

#endif // BERTH_PLACEMENT_REWRITE_REWRITE_H
