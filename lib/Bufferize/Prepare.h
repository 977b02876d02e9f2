// Rewrites that put a program in the form that bufferization and placement
// take.

#ifndef BERTH_BUFFERIZE_PREPARE_H
#define BERTH_BUFFERIZE_PREPARE_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Takes apart the linalg ops that upstream cannot bufferize or lower, and
/// guards partial writes, globals and loops.
void prepareTensors(mlir::ModuleOp module);

/// Turns each `bufferization.clone` into an allocation and a copy.
void expandClones(mlir::ModuleOp module, const Policy &policy);

} // namespace berth

#endif // BERTH_BUFFERIZE_PREPARE_H
