// Writes calls of the two C functions of berth/Dma.h, each through an adapter
// that takes the operands of the `memref` op.
//
//   memref.dma_start %a[%i], %b[%j], %n, %tag[%k]
//   ->  call @berth_dma_start.HASH(%a, %i, %b, %j, %n, %tag, %k)

#ifndef BERTH_TRANSFORMS_POLICY_DMACALLS_H
#define BERTH_TRANSFORMS_POLICY_DMACALLS_H

#include "mlir/IR/Builders.h"

namespace berth {

/// `operands` are those of a `memref.dma_start`, with strided layouts. A
/// failure comes with an error.
mlir::LogicalResult callDmaStart(mlir::OpBuilder &builder,
                                 mlir::Location location,
                                 mlir::ValueRange operands);
/// The same, for those of a `memref.dma_wait`.
mlir::LogicalResult callDmaWait(mlir::OpBuilder &builder,
                                mlir::Location location,
                                mlir::ValueRange operands);

} // namespace berth

#endif // BERTH_TRANSFORMS_POLICY_DMACALLS_H
