// Gives each buffer its placement, then writes the views and deallocations.
// Placement alone decides when the bytes of a buffer are freed, and which
// buffers lie at the same offset.
//
// Each function goes through the folders of this layer in turn:
//
//   Analyse/     its lifetimes, and how much room each allocation needs
//   Prepare/     rewrites that let more of its buffers into the arena
//   Assign/      the decision: storage classes, offsets and output reuse
//   Deallocate/  the frees of the buffers that stay on the heap
//   Rewrite/     arenas and views, as the decision says

#ifndef BERTH_PLACEMENT_PLACE_H
#define BERTH_PLACEMENT_PLACE_H

#include "Plan/Plan.h"
#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Places the buffers of `module`, which is not planned yet. If `decisions` is
/// given, the decision for each function is printed to it, callees first.
mlir::FailureOr<Plan> place(mlir::ModuleOp module,
                            const CompileOptions &options,
                            llvm::raw_ostream *decisions = nullptr);

/// Undoes `place`, if the module is planned: each buffer gets an allocation of
/// its own, and the deallocations that `place` wrote are erased.
mlir::LogicalResult unplan(mlir::ModuleOp module);

/// Takes each memref that is the same in all iterations out of the `iter_args`
/// of its `scf.for`.
void dropIdleCarries(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_PLACEMENT_PLACE_H
