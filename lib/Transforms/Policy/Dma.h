// Lowers the `dma_start` and `dma_wait` of `memref` and of `affine`.

#ifndef BERTH_TRANSFORMS_POLICY_DMA_H
#define BERTH_TRANSFORMS_POLICY_DMA_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// The operands of a `memref.dma_start`.
struct Transfer {
  struct Element {
    /// Takes a memref and its indices off the front, if they are there.
    static std::optional<Element> take(mlir::ValueRange &operands);
    mlir::MemRefType type() const {
      return mlir::cast<mlir::MemRefType>(memref.getType());
    }
    /// In elements, from the aligned pointer. The layout must be strided.
    mlir::Value writeOffset(mlir::ImplicitLocOpBuilder &builder) const;

    mlir::Value memref;
    mlir::ValueRange indices;
  };

  /// `count` runs of `length` elements each. An engine counts in memory,
  /// whatever the strides of the type.
  struct Runs {
    struct End {
      mlir::Value offset, step;
    };
    mlir::Value count, length;
    End from, to;
  };

  static std::optional<Transfer> of(mlir::ValueRange operands);
  /// The whole runs; then, unless it is known to be empty, the short one that
  /// is left.
  llvm::SmallVector<Runs, 2>
  writeRuns(mlir::ImplicitLocOpBuilder &builder) const;

  Element from, to, tag;
  mlir::Value count;
  /// Null unless the slower end has `chunk` elements every `stride`.
  mlir::Value stride, chunk;
};

/// The tag, if these are the operands of a `memref.dma_wait`.
std::optional<Transfer::Element> awaitedTag(mlir::ValueRange operands);

/// Whether `op` starts or waits for a transfer, as a DMA op or through an
/// adapter.
bool isDma(mlir::Operation *op);
/// Whether `op` is, or contains, such an op.
bool hasDma(mlir::Operation *op);

/// Each start copies at once, and each wait goes. Without a policy, the copies
/// are all `memref.copy`; with one, they are as `writeCopy` makes them.
mlir::LogicalResult turnDmaIntoCopies(mlir::ModuleOp module,
                                      const Policy *policy);

/// Each start and wait calls berth/Dma.h, through an adapter that
/// `restoreStockOps` can undo.
mlir::LogicalResult turnDmaIntoCalls(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_TRANSFORMS_POLICY_DMA_H
