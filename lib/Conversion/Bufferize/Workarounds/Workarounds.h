// The order of the workarounds for faults of stock MLIR. Each has a name, which
// leads to its row in docs/upstream.md and to its test in test/Upstream.

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_WORKAROUNDS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_WORKAROUNDS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Rewrites the input, before any of upstream's passes sees it.
mlir::LogicalResult workAroundInput(mlir::ModuleOp module);

/// Rewrites the tensors just before they are bufferized, so that one-shot
/// bufferization takes them and keeps each a value.
void workAroundBufferization(mlir::ModuleOp module);

/// Rewrites a program on memrefs so that stock lowering gets it right.
mlir::LogicalResult workAroundLowering(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_WORKAROUNDS_H
