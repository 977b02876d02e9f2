// The steps at the boundary with the caller, as passes.

#ifndef BERTH_TRANSFORMS_BOUNDARY_BOUNDARYPASSES_H
#define BERTH_TRANSFORMS_BOUNDARY_BOUNDARYPASSES_H

#include "berth/Passes.h"

namespace berth {

std::unique_ptr<mlir::Pass>
createMarkArgumentsPass(const CompileOptions &options);

/// The pass sets `boundsLeft` to the bounds of the arguments that stay, by
/// their new numbers.
std::unique_ptr<mlir::Pass>
createMoveIoIntoArenaPass(const CompileOptions &options,
                          std::vector<Bound> &boundsLeft);

/// `isForC` says that the entry function gets a C header.
std::unique_ptr<mlir::Pass>
createCheckArgumentsPass(const CompileOptions &options, bool isForC);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_BOUNDARYPASSES_H
