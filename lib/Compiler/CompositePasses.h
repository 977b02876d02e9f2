// The passes that run other passes: `berth-bufferize`, `berth-shrink`,
// `berth-stage` and `berth-fit`.

#ifndef BERTH_COMPILER_COMPOSITEPASSES_H
#define BERTH_COMPILER_COMPOSITEPASSES_H

#include "Compiler/Outcome.h"
#include "berth/Passes.h"

namespace berth {

/// Returns `berth-fit`, which fills in `outcome` if that is given.
std::unique_ptr<mlir::Pass> createFitPass(const CompileOptions &options,
                                          bool lowersTapes,
                                          PlanningOutcome *outcome);

} // namespace berth

#endif // BERTH_COMPILER_COMPOSITEPASSES_H
