// The reductions of `affine.parallel` and `memref.atomic_rmw` that upstream
// cannot lower, as plain ops on the old value and the new.
//
//   memref.atomic_rmw mulf %x, %m[%i]
//   ->  memref.generic_atomic_rmw %m[%i] { ^bb(%old): arith.mulf %old, %x }

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_REDUCTIONS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_REDUCTIONS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround parallel-assign: upstream crashes on an `affine.parallel` that
/// reduces by `assign`, and writes invalid ops for integers with a sign and for
/// small floats. Makes such a loop a nest of `affine.for`.
void serializeParallelReductions(mlir::ModuleOp module);

/// Workaround atomic-product: upstream has no lowering for an atomic product.
/// Makes it a `generic_atomic_rmw`.
void expandAtomics(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_REDUCTIONS_H
