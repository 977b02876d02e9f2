// Writes the linalg ops that replace a TOSA op, and the arithmetic in them.

#ifndef BERTH_CONVERSION_TOSA_WRITER_H
#define BERTH_CONVERSION_TOSA_WRITER_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/TypeUtilities.h"

namespace berth {

using MixedSizes = llvm::SmallVector<mlir::OpFoldResult>;

/// Returns the elements of a constant, or null if `value` is none or a
/// resource.
mlir::DenseElementsAttr denseConstant(mlir::Value value);

/// Whether an operand or a result of `op` has unsigned elements.
bool hasUnsignedElements(mlir::Operation *op);

/// Returns `type` without its signedness, which `arith` does not take.
mlir::Type signless(mlir::Type type);

/// Returns `sizes`, but for those that `type` has as static ones.
MixedSizes withStaticSizes(MixedSizes sizes, mlir::Type type);

class TosaWriter : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  using Value = mlir::Value;
  using Type = mlir::Type;
  using Body = llvm::function_ref<Value(mlir::ValueRange)>;

  /// Returns a scalar constant of an integer, index or float type.
  Value number(Type type, int64_t value);
  /// Returns the same bits as an integer of another signedness.
  Value retype(Value scalar, Type type);
  /// Returns the same number in `type`: rounded to a float, or wrapped to an
  /// integer. A float cannot become an integer.
  Value convert(Value scalar, Type type);
  /// The arithmetic takes two floats or two signless integers.
  Value add(Value a, Value b);
  Value subtract(Value a, Value b);
  Value multiply(Value a, Value b);
  /// Returns the value of `type` that is nearest to a wider signed integer.
  Value saturate(Value scalar, mlir::IntegerType type);
  /// Returns the position in a loop of the linalg op that is being written.
  Value position(unsigned loop);

  /// Returns the element of a tensor that has only one.
  Value onlyElement(Value tensor);
  /// Returns the element of `zeroPoint`, with the signedness of `of`, as a
  /// `type`.
  Value zeroPoint(Value zeroPoint, Value of, Type type);

  MixedSizes sizesOf(Value tensor);
  Value valueOf(mlir::OpFoldResult size);
  /// Evaluates `expression`, whose symbols stand for `sizes`.
  mlir::OpFoldResult apply(mlir::AffineExpr expression,
                           llvm::ArrayRef<mlir::OpFoldResult> sizes);

  /// Returns `tensor`, through a tensor.cast if its type is another.
  Value castTo(Value tensor, Type type);
  Value filled(const MixedSizes &sizes, Value scalar);
  /// Pads an image, whose first and last dimensions are left as they are.
  /// `pads` has the amounts before and after each other dimension.
  Value padImage(Value image, llvm::ArrayRef<int64_t> pads, Value scalar);
  /// Returns the sizes of an image's batch, and of the positions of a window in
  /// it.
  MixedSizes windowPositions(Value image,
                             llvm::ArrayRef<mlir::OpFoldResult> kernel,
                             llvm::ArrayRef<int64_t> strides,
                             llvm::ArrayRef<int64_t> dilations);

  /// Returns a linalg.generic. `subscripts` has those of each input and then of
  /// `output`, and the loops that `output` does not have are reductions.
  Value generic(mlir::ValueRange inputs, Value output,
                llvm::ArrayRef<llvm::SmallVector<mlir::AffineExpr>> subscripts,
                Body body);
  /// Returns a tensor with the result of `body` at each position.
  Value generate(const MixedSizes &sizes, Type element,
                 llvm::function_ref<Value()> body);
  /// Returns a tensor with the result of `body` for each element of `tensor`.
  Value map(Value tensor, Type element, llvm::function_ref<Value(Value)> body);
  /// Returns the subscripts `(d0, d1, ...)`.
  llvm::SmallVector<mlir::AffineExpr> loops(unsigned count);
};

} // namespace berth

#endif // BERTH_CONVERSION_TOSA_WRITER_H
