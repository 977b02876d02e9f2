// Calls of berth/Dma.h. Those of a policy's C functions are in berth/Policy.h.

#ifndef BERTH_TRANSFORMS_POLICY_CFUNCTIONS_H
#define BERTH_TRANSFORMS_POLICY_CFUNCTIONS_H

#include "mlir/IR/Builders.h"

namespace berth {

/// Each takes the operands of the `memref` op of its name, with strided
/// layouts, and fails with a message.
mlir::LogicalResult callDmaStart(mlir::OpBuilder &builder,
                                 mlir::Location location,
                                 mlir::ValueRange operands);
mlir::LogicalResult callDmaWait(mlir::OpBuilder &builder,
                                mlir::Location location,
                                mlir::ValueRange operands);

} // namespace berth

#endif // BERTH_TRANSFORMS_POLICY_CFUNCTIONS_H
