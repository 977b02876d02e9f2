// A builder for the sizes, loops and checks that sequences and tapes need.

#ifndef BERTH_CONVERSION_SEQUENCES_WRITER_H
#define BERTH_CONVERSION_SEQUENCES_WRITER_H

#include "Builders/ArithWriter.h"
#include "mlir/IR/BuiltinTypes.h"

namespace berth::sequence {

class Writer : public ArithWriter {
public:
  using Values = llvm::SmallVector<mlir::Value>;

  /// It writes before `op`, at its location.
  explicit Writer(mlir::Operation *op) : ArithWriter(op->getLoc(), op) {}
  Writer(mlir::Location location, const mlir::OpBuilder &builder)
      : ArithWriter(location, builder) {}

  mlir::Value product(mlir::ValueRange factors);

  /// Of a tensor or a memref.
  Values sizesOf(mlir::Value shaped);
  /// Those of `sizes` that `type` leaves open.
  static Values dynamicOf(mlir::ShapedType type, mlir::ValueRange sizes);
  /// The offsets of a slice of `whole` that starts at `offset` on `axis`.
  llvm::SmallVector<mlir::OpFoldResult>
  offsetsIn(mlir::ShapedType whole, int64_t axis, mlir::Value offset);

  /// An `scf.for` from 0 up to `end`. `body` gives the next values.
  mlir::ValueRange
  loop(mlir::Value end, mlir::ValueRange first,
       llvm::function_ref<Values(mlir::Value, mlir::ValueRange)> body);

  /// The program stops unless `condition` holds, and says `problem` and where.
  void require(mlir::Value condition, const llvm::Twine &problem);
  /// The same for each size that `shape` gives.
  void requireShape(mlir::ValueRange sizes, llvm::ArrayRef<int64_t> shape,
                    const llvm::Twine &problem);
};

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_WRITER_H
