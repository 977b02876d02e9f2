// Lowers the `dma_start` and `dma_wait` of `memref` and of `affine`, which
// stock MLIR does not.
//
//   memref.dma_start %a[%i], %b[%c0], %n, %tag[%c0]
//   memref.dma_wait %tag[%c0], %n
// => as copies
//   memref.copy %viewOfA, %viewOfB
// => as calls
//   call @berth_dma_start.5b0e(%a, %i, %b, %c0, %n, %tag, %c0)
//   call @berth_dma_wait.c471(%tag, %c0, %n)

#ifndef BERTH_TRANSFORMS_POLICY_DMA_H
#define BERTH_TRANSFORMS_POLICY_DMA_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Whether `op` is or contains a DMA op, or a call of the adapter of one.
bool hasDma(mlir::Operation *op);

/// Replaces each start with copies, and erases each wait. Without a policy, the
/// copies are all `memref.copy`; with one, they are as `writeCopy` makes them.
mlir::LogicalResult turnDmaIntoCopies(mlir::ModuleOp module,
                                      const Policy *policy);

/// Replaces each start and wait with a call of berth/Dma.h, through an adapter
/// that `restoreStockOps` can undo.
mlir::LogicalResult turnDmaIntoCalls(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_TRANSFORMS_POLICY_DMA_H
