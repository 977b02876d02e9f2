// The last rewrites on tensors, just before bufferization.

#ifndef BERTH_BUFFERIZE_PREPARE_H
#define BERTH_BUFFERIZE_PREPARE_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Takes apart the linalg ops that upstream cannot bufferize or lower, and
/// guards partial writes, globals and loops.
void prepareTensors(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_BUFFERIZE_PREPARE_H
