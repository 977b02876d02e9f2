// `tensor.gather` and `tensor.scatter`, for which upstream has no lowering.

#ifndef BERTH_BUFFERIZE_GATHERS_H
#define BERTH_BUFFERIZE_GATHERS_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace berth {

/// Each becomes a loop over the elements that it moves.
void expandGather(mlir::tensor::GatherOp op);
void expandScatter(mlir::tensor::ScatterOp op);

} // namespace berth

#endif // BERTH_BUFFERIZE_GATHERS_H
