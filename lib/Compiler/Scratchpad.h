// Stages a program and places it. Stage knows only its own buffers, and the
// program may have others in the scratchpad, so this reads the real size and
// tries again with less a bounded number of times.

#ifndef BERTH_COMPILER_SCRATCHPAD_H
#define BERTH_COMPILER_SCRATCHPAD_H

#include "Plan/Plan.h"
#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Without placing, and so without counting the program's own buffers.
mlir::LogicalResult stageOnly(mlir::ModuleOp module,
                              const CompileOptions &options);

/// Calls `retract` before each further try: what the last one said is void.
/// `isTooSmall` is set if it fails for want of room.
mlir::FailureOr<Plan> stageAndPlace(mlir::ModuleOp module,
                                    const CompileOptions &options,
                                    llvm::function_ref<void()> retract,
                                    bool &isTooSmall);

} // namespace berth

#endif // BERTH_COMPILER_SCRATCHPAD_H
