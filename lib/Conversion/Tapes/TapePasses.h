// The lowering of tapes, as passes around bufferization.

#ifndef BERTH_CONVERSION_TAPES_TAPEPASSES_H
#define BERTH_CONVERSION_TAPES_TAPEPASSES_H

#include "berth/Passes.h"

namespace berth {

std::unique_ptr<mlir::Pass>
createSimplifyTapesPass(const CompileOptions &options);
std::unique_ptr<mlir::Pass> createLowerTapesPass(const CompileOptions &options,
                                                 unsigned checkpoints);

} // namespace berth

#endif // BERTH_CONVERSION_TAPES_TAPEPASSES_H
