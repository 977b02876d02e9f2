// Placement and its inverse, as passes.

#ifndef BERTH_PLACEMENT_PLACEMENTPASSES_H
#define BERTH_PLACEMENT_PLACEMENTPASSES_H

#include "Plan/Plan.h"
#include "berth/Passes.h"

namespace berth {

/// The pass stores its plan in `result`, if that is given.
std::unique_ptr<mlir::Pass> createPlacePass(const CompileOptions &options,
                                            Plan *result);

} // namespace berth

#endif // BERTH_PLACEMENT_PLACEMENTPASSES_H
