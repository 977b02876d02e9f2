// A builder for the sizes, loops and checks that sequences and tapes need.

#ifndef BERTH_CONVERSION_SEQUENCES_RUNTIME_CONTAINERWRITER_H
#define BERTH_CONVERSION_SEQUENCES_RUNTIME_CONTAINERWRITER_H

#include "Builders/ArithWriter.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace berth::sequence {

/// The entries of `sizes` for the dimensions that `type` leaves dynamic.
llvm::SmallVector<mlir::Value> dynamicSizesOf(mlir::ShapedType type,
                                              mlir::ValueRange sizes);

class ContainerWriter : public ArithWriter {
public:
  using Values = llvm::SmallVector<mlir::Value>;

  /// Writes before `op`, with its location.
  explicit ContainerWriter(mlir::Operation *op)
      : ArithWriter(op->getLoc(), op) {}
  ContainerWriter(mlir::Location location, const mlir::OpBuilder &builder)
      : ArithWriter(location, builder) {}

  /// All dimensions of a ranked tensor or memref.
  Values sizesOf(Value shaped);
  /// The offsets of a slice of `whole` that starts at `offset` on `axis`.
  llvm::SmallVector<mlir::OpFoldResult>
  sliceOffsets(mlir::ShapedType whole, int64_t axis, Value offset);

  /// Writes an `scf.for` from 0 up to `end`, and returns its results. `body`
  /// gets the index and the carried values, and returns the next ones.
  mlir::ValueRange
  forLoop(Value end, mlir::ValueRange inits,
          llvm::function_ref<Values(Value, mlir::ValueRange)> body);
  /// Writes an `scf.if` with no results, whose ops `body` writes through this.
  void ifThen(Value condition, llvm::function_ref<void()> body);

  /// The number of iterations of `loop`, as an index.
  Value tripCountOf(mlir::scf::ForOp loop);
  /// Within `loop`, the number of the current iteration, from 0.
  Value iterationNumberOf(mlir::scf::ForOp loop);
  /// The induction variable of `loop` in the iteration with that number.
  Value inductionValueAt(mlir::scf::ForOp loop, Value iteration);

  /// Has the program stop unless `condition` holds, naming `problem` and the
  /// source line.
  void require(Value condition, const llvm::Twine &problem);
  /// Requires that `sizes` have the static dimensions of `shape`.
  void requireShape(mlir::ValueRange sizes, llvm::ArrayRef<int64_t> shape,
                    const llvm::Twine &problem);

private:
  Value asIndex(Value integer);
};

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_RUNTIME_CONTAINERWRITER_H
