// Puts calls on memrefs, where upstream cannot, or is slow to.

#ifndef BERTH_BUFFERIZE_CALLS_H
#define BERTH_BUFFERIZE_CALLS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Each function that is passed as a value takes and returns memrefs for its
/// tensors. It leaves its arguments alone, and returns new buffers.
void bufferizeFunctionValues(mlir::ModuleOp module);

/// For after the analysis: makes each direct call take and give the memrefs
/// that its callee is about to. Upstream would build a table of all symbols for
/// each.
void bufferizeCalls(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_BUFFERIZE_CALLS_H
