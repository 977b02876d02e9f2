// Memrefs whose one dynamic size is a constant multiple of the batch size. An
// *item* of such a memref is that many of its *rows*: `?x8` with 4 rows an item
// is a batch of `4x8` matrices.

#ifndef BERTH_SCHEDULE_BATCH_BATCHROWS_H
#define BERTH_SCHEDULE_BATCH_BATCHROWS_H

#include "Analysis/Sizes/SymbolicSizes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

#include <memory>

namespace berth::batch {

/// Returns the one dynamic dimension of a memref type, if only dimensions of
/// size 1 come before it.
std::optional<unsigned> batchDimensionOf(mlir::Type type);

/// Returns what `memref` is a view of, through the kinds of view that can be
/// written again for one item.
mlir::Value batchRootOf(mlir::Value memref);

class BatchRows {
public:
  /// `size` is the first dynamic size that is met. It fixes the batch size.
  explicit BatchRows(mlir::Value size);

  /// Returns the rows in one item of `memref`, if it has items.
  std::optional<int64_t> rowsOf(mlir::Value memref);
  /// As `rowsOf`, for the memref whose batch dimension `op` measures.
  std::optional<int64_t> rowsMeasuredBy(mlir::Operation *op);
  /// States the rows of a memref that an op ties to one whose rows are known.
  void assume(mlir::Value memref, int64_t rows);
  /// Returns the shape of one item. The rows of `memref` must have been found,
  /// unless its shape is static.
  llvm::SmallVector<int64_t> itemShapeOf(mlir::Value memref) const;

  /// Writes `rows` times the batch size.
  mlir::Value writeSize(mlir::ImplicitLocOpBuilder &builder,
                        int64_t rows) const;

private:
  std::optional<int64_t> multipleOf(ValueOrDim value);
  bool keepsItemsWhole(mlir::Operation *view, int64_t rows);

  std::unique_ptr<SymbolicSizes> sizes;
  SizeExpr batchSize;
  /// The first size, which is `rowsOfSize` times the batch size.
  mlir::Value size;
  int64_t rowsOfSize = 1;
  llvm::DenseMap<mlir::Value, int64_t> knownRows;
  /// The views that `rowsOf` is looking through.
  unsigned depth = 0;
};

} // namespace berth::batch

#endif // BERTH_SCHEDULE_BATCH_BATCHROWS_H
