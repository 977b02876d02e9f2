// Turns tapes into ordinary buffers, in steps around bufferization.
//
// A tape is *direct* if only pushes and pops use it, where it is made. One
// whose depth is known on entry becomes *flat*: a memref for Place to plan. Any
// other grows in *chunks* on the heap, and is counted as a sequence is.

#ifndef BERTH_CONVERSION_TAPES_TAPE_H
#define BERTH_CONVERSION_TAPES_TAPE_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

bool hasTapes(mlir::ModuleOp module);

/// On tensors. Brings each tape into one function where it can, forwards
/// pushes, and has tapes hold memrefs for their tensors.
mlir::LogicalResult prepareTapes(mlir::ModuleOp module);

/// On memrefs. Takes off the tapes what need not be there.
mlir::LogicalResult simplifyTapes(mlir::ModuleOp module,
                                  const CompileOptions &options);

/// The most checkpoints that any loop can use within `bytes`; 0 if no loop can
/// be replayed.
int64_t mostCheckpoints(mlir::ModuleOp module, int64_t bytes);

/// An error for each taped loop that cannot be replayed, with the op that
/// prevents it.
void reportUnreplayable(mlir::ModuleOp module);

/// Gives each loop that can be replayed so many checkpoints in place of its
/// tapes.
void checkpoint(mlir::ModuleOp module, const CompileOptions &options,
                int64_t checkpoints);

/// Leaves nothing of them.
mlir::LogicalResult lowerTapes(mlir::ModuleOp module,
                               const CompileOptions &options);

} // namespace berth

#endif // BERTH_CONVERSION_TAPES_TAPE_H
