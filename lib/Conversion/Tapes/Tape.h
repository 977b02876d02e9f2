// Turns tapes into ordinary buffers, in steps around bufferization.
//
// A tape is *direct* if only pushes and pops use it, in the function that makes
// it. One whose depth is known on entry becomes *flat*: a memref for placement
// to plan. Any other grows in *chunks* on the heap, and is reference-counted as
// a sequence is. Under a budget, *checkpoints* can replace the tapes of a loop.

#ifndef BERTH_CONVERSION_TAPES_TAPE_H
#define BERTH_CONVERSION_TAPES_TAPE_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

bool hasTapes(mlir::ModuleOp module);

/// The step on tensors. It brings each tape into one function where it can,
/// forwards pushes to pops, and has tapes hold memrefs in place of tensors.
mlir::LogicalResult prepareTapes(mlir::ModuleOp module);

/// The first step on memrefs. It takes off the tapes what need not be there.
mlir::LogicalResult simplifyTapes(mlir::ModuleOp module,
                                  const CompileOptions &options);

/// The most checkpoints that any loop can use within `bytes`; 0 if no loop can
/// be replayed.
int64_t maxUsefulCheckpoints(mlir::ModuleOp module, int64_t bytes);

/// Emits an error for each taped loop that cannot be replayed, with the op that
/// prevents it.
void reportUnreplayable(mlir::ModuleOp module);

/// Gives each loop that can be replayed up to `checkpoints` checkpoints in
/// place of its tapes.
void checkpoint(mlir::ModuleOp module, const CompileOptions &options,
                int64_t checkpoints);

/// The last step on memrefs. It leaves no op or type of tapes.
mlir::LogicalResult lowerTapes(mlir::ModuleOp module,
                               const CompileOptions &options);

} // namespace berth

#endif // BERTH_CONVERSION_TAPES_TAPE_H
