// Memrefs whose one dynamic size is a constant multiple of the batch size. An
// *item* of such a memref is that many of its *rows*: `?x8` with 4 rows an item
// is a batch of `4x8` matrices.

#ifndef BERTH_SCHEDULE_BATCH_BATCHROWS_H
#define BERTH_SCHEDULE_BATCH_BATCHROWS_H

#include "Analysis/Sizes/SymbolicSizes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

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
  /// `sizes` serves the whole function, so that each size is traced only once.
  BatchRows(SymbolicSizes &sizes, mlir::Value size);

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
  std::optional<int64_t> rowsOfExpr(SizeExpr expr);
  std::optional<int64_t> rowsOfSize(mlir::Value value);
  std::optional<int64_t> rowsOfView(mlir::Operation *view);

  SymbolicSizes *sizes;
  SizeExpr batchSize;
  /// The first size, which is `firstRows` times the batch size.
  mlir::Value size;
  int64_t firstRows = 1;
  llvm::DenseMap<mlir::Value, int64_t> knownRows;
  /// The sizes that are multiples only because an op of this batch ties them to
  /// it. `sizes` is not told, since that need not hold on other paths.
  llvm::DenseMap<SizeExpr, int64_t> assumedRows;
  /// The depth of the recursion through views and maxima.
  unsigned depth = 0;
};

} // namespace berth::batch

#endif // BERTH_SCHEDULE_BATCH_BATCHROWS_H
