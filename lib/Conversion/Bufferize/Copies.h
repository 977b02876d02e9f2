// Ways to tell one-shot bufferization that a tensor has a buffer of its own.

#ifndef BERTH_CONVERSION_BUFFERIZE_COPIES_H
#define BERTH_CONVERSION_BUFFERIZE_COPIES_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

namespace berth {

/// Returns the same value in a buffer of its own.
mlir::Value copyOfTensor(mlir::OpBuilder &builder, mlir::Value tensor);

/// Gives all users of `tensor` one copy of it, made right after it.
void giveUsersCopy(mlir::Value tensor);

/// Whether nothing is written through `use`, and its buffer goes nowhere else.
bool onlyReads(mlir::OpOperand &use, mlir::bufferization::AnalysisState &state);

/// Gives the users of `tensor` a copy, unless they only read it.
void copyIfWritten(mlir::Value tensor,
                   mlir::bufferization::AnalysisState &state);

/// Returns the memref with the identity layout for a ranked tensor, in the
/// memory space that its encoding names.
mlir::MemRefType denseTypeOf(mlir::RankedTensorType type);
mlir::MemRefType denseTypeOf(mlir::Value tensor);

/// Makes `tensor` a memref, which its users see as a tensor that they may
/// write.
void turnIntoBuffer(mlir::OpBuilder &builder, mlir::Value tensor);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_COPIES_H
