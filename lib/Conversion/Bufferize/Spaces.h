// The memory space of each tensor. An encoding that is a memory space puts its
// tensor there:
//
//   tensor<8xf32, 1 : i64>  ->  memref<8xf32, 1>

#ifndef BERTH_CONVERSION_BUFFERIZE_SPACES_H
#define BERTH_CONVERSION_BUFFERIZE_SPACES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Fails on an encoding that is no memory space, since a memref would lose it.
mlir::LogicalResult checkEncodings(mlir::ModuleOp module);

/// Copies each tensor whose buffer would lie in another space than its encoding
/// names, or than the tensors that it meets in a branch or a loop.
void settleMemorySpaces(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_SPACES_H
