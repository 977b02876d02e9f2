// One-shot bufferization knows only the loops of `scf` that may carry tensors.
// In others it writes in place to tensors that a later iteration reads.

#ifndef BERTH_BUFFERIZE_LOOPS_H
#define BERTH_BUFFERIZE_LOOPS_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Leaves no tensor that crosses from one block to another, and makes a write
/// within any other loop to a tensor from outside it a write to a copy. The
/// copies that prove needless are for `moveBuffers` to take out.
void guardLoops(mlir::ModuleOp module);

/// The same value in a buffer of its own.
mlir::Value copyOfTensor(mlir::OpBuilder &builder, mlir::Value tensor);

/// Gives all users of `tensor` one copy of it, made right after it.
void giveUsersCopy(mlir::Value tensor);

/// The memref with the identity layout for a ranked tensor.
mlir::MemRefType denseTypeOf(mlir::Value tensor);

} // namespace berth

#endif // BERTH_BUFFERIZE_LOOPS_H
