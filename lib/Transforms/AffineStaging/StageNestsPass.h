// Staging, as a pass.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_STAGENESTSPASS_H
#define BERTH_TRANSFORMS_AFFINESTAGING_STAGENESTSPASS_H

#include "Transforms/AffineStaging/Stage.h"
#include "berth/Passes.h"

namespace berth {

/// Where no nest fits, the pass stores the shortfall in `result`. With no
/// `result`, it fails.
std::unique_ptr<mlir::Pass>
createStageNestsPass(const CompileOptions &options,
                     std::optional<ScratchpadShortfall> *result);

/// Starts the error for a scratchpad that is too small. The caller adds why.
mlir::InFlightDiagnostic emitScratchpadTooSmall(mlir::Location location,
                                                int64_t capacity);

/// Reports that even the smallest nest needs more than `capacity`.
mlir::LogicalResult emitNoNestFits(const ScratchpadShortfall &shortfall,
                                   int64_t capacity);

} // namespace berth

#endif // BERTH_TRANSFORMS_AFFINESTAGING_STAGENESTSPASS_H
