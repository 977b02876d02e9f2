// Gives each buffer its placement, then writes the views and deallocations.
// No other layer decides when a buffer is freed or its bytes are reused.

#ifndef BERTH_PLACEMENT_PLACE_H
#define BERTH_PLACEMENT_PLACE_H

#include "Plan/Plan.h"
#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

mlir::FailureOr<Plan> place(mlir::ModuleOp module,
                            const CompileOptions &options);

/// Undoes `place`: each buffer gets an allocation of its own, and the
/// deallocations that `place` wrote go.
mlir::LogicalResult unplan(mlir::ModuleOp module);

/// An `scf.for` no longer carries a memref that is the same in each iteration.
void dropIdleCarries(mlir::ModuleOp module);

/// Whether `place` has left its marks on `module`.
bool isPlanned(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_PLACEMENT_PLACE_H
