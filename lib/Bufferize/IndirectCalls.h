// Upstream cannot bufferize a call through a value.

#ifndef BERTH_BUFFERIZE_INDIRECTCALLS_H
#define BERTH_BUFFERIZE_INDIRECTCALLS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Each function that is passed as a value takes and returns memrefs for its
/// tensors. It leaves its arguments alone, and returns new buffers.
void bufferizeFunctionValues(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_BUFFERIZE_INDIRECTCALLS_H
