// A tensor is a value. These rewrites keep it one where one-shot bufferization
// would lose some of its elements, or would refuse it.

#ifndef BERTH_BUFFERIZE_VALUES_H
#define BERTH_BUFFERIZE_VALUES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Gives a copy of its destination to each op that may write only a part of it,
/// and that upstream takes to write it all.
void guardPartialWrites(mlir::ModuleOp module);

/// Lets nothing be written through an unranked tensor, since none can be
/// copied. If any is reshaped, which upstream does in place, makes all dense.
void guardUnranked(mlir::ModuleOp module);

/// Upstream writes in place to the output of an `scf.forall`. That is left so
/// only for a slice that the iteration puts back where it was.
void guardSharedOutputs(mlir::ModuleOp module);

/// Parts the two sides of a `bufferization.to_tensor` without `restrict`, and
/// of a `bufferization.to_buffer`, by a copy: upstream sees no access to a
/// memref.
void guardConversions(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_BUFFERIZE_VALUES_H
