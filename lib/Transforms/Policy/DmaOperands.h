// The operands of `memref.dma_start` and `memref.dma_wait`, by their meaning.
// They are read from a plain list, since an adapter and its calls have them
// too.

#ifndef BERTH_TRANSFORMS_POLICY_DMAOPERANDS_H
#define BERTH_TRANSFORMS_POLICY_DMAOPERANDS_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace berth {

/// One element of a memref: where a transfer starts, or its tag.
struct DmaElement {
  mlir::MemRefType type() const {
    return mlir::cast<mlir::MemRefType>(memref.getType());
  }
  /// Writes its offset in elements from the aligned pointer. The layout must be
  /// strided.
  mlir::Value writeOffset(mlir::ImplicitLocOpBuilder &builder) const;

  mlir::Value memref;
  mlir::ValueRange indices;
};

/// `count` runs of `length` elements each. The elements of a run are adjacent
/// in memory, whatever the strides of the memref's type.
struct DmaRuns {
  /// The offset of the first run, and the distance from each run to the next.
  struct RunLayout {
    mlir::Value offset, step;
  };

  mlir::Value count, length;
  RunLayout from, to;
};

struct DmaStartOperands {
  /// Returns the whole runs; then, unless it is known to be empty, the short
  /// run that is left.
  llvm::SmallVector<DmaRuns, 2>
  writeRuns(mlir::ImplicitLocOpBuilder &builder) const;

  DmaElement from, to, tag;
  mlir::Value numElements;
  /// The end in the slower memory has `runLength` elements every `stride`. Both
  /// are null if the transfer is one run.
  mlir::Value stride, runLength;
};

/// Returns none unless these could be the operands of a `memref.dma_start`.
std::optional<DmaStartOperands> parseDmaStart(mlir::ValueRange operands);
/// Returns the tag, if these could be the operands of a `memref.dma_wait`.
std::optional<DmaElement> parseDmaWait(mlir::ValueRange operands);

} // namespace berth

#endif // BERTH_TRANSFORMS_POLICY_DMAOPERANDS_H
