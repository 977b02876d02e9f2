// Sizes that are a constant multiple of one batch size, which is known only at
// run time. An *item* of a memref is that many of its rows.

#ifndef BERTH_SCHEDULE_BATCH_ROWS_H
#define BERTH_SCHEDULE_BATCH_ROWS_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace berth::batch {

/// Its one dynamic dimension, if only ones of size 1 come before that.
std::optional<unsigned> batchDimensionOf(mlir::Type type);

/// What `memref` is a view of, through the views that `Rows` follows.
mlir::Value rootOf(mlir::Value memref);

class Rows {
public:
  /// `size` is the first multiple that is met.
  explicit Rows(mlir::Value size);

  /// The multiple that an index is, or the rows in an item of a memref.
  std::optional<int64_t> of(mlir::Value value);
  /// For a memref that an op ties to one whose rows are known.
  void assume(mlir::Value memref, int64_t rows) { known[memref] = rows; }
  /// The rows of `memref` must be known, unless its shape is static.
  llvm::SmallVector<int64_t> itemShapeOf(mlir::Value memref) const;

  /// `rows` times the batch size.
  mlir::Value write(mlir::ImplicitLocOpBuilder &builder, int64_t rows) const;

private:
  std::optional<int64_t> traceIndex(mlir::Operation *op);
  std::optional<int64_t> traceMemRef(mlir::Operation *op);

  mlir::Value size;
  llvm::DenseMap<mlir::Value, int64_t> known;
  unsigned depth = 0;
};

} // namespace berth::batch

#endif // BERTH_SCHEDULE_BATCH_ROWS_H
