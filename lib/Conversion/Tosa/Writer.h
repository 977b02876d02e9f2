// Writes the linalg ops that replace a TOSA op, and the arithmetic in them.

#ifndef BERTH_CONVERSION_TOSA_WRITER_H
#define BERTH_CONVERSION_TOSA_WRITER_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/TypeUtilities.h"

namespace berth {

using MixedSizes = llvm::SmallVector<mlir::OpFoldResult>;

/// The elements of a constant, or null if `value` is none or a resource.
mlir::DenseElementsAttr denseConstant(mlir::Value value);

/// Whether an operand or a result of `op` has unsigned elements.
bool hasUnsignedElements(mlir::Operation *op);

/// `type` without its signedness, which `arith` does not take.
mlir::Type signless(mlir::Type type);

/// `sizes`, but for those that `type` has as static ones.
MixedSizes withStaticSizes(MixedSizes sizes, mlir::Type type);

class Writer : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  using Value = mlir::Value;
  using Type = mlir::Type;
  using Body = llvm::function_ref<Value(mlir::ValueRange)>;

  /// A scalar constant of an integer, index or float type.
  Value number(Type type, int64_t value);
  /// The same bits as an integer of another signedness.
  Value retype(Value scalar, Type type);
  /// The same number in `type`: rounded to a float, or wrapped to an integer.
  /// A float cannot become an integer.
  Value convert(Value scalar, Type type);
  /// These take two floats or two signless integers.
  Value add(Value a, Value b);
  Value subtract(Value a, Value b);
  Value multiply(Value a, Value b);
  /// The value of `type` that is nearest to a wider signed integer.
  Value saturate(Value scalar, mlir::IntegerType type);
  /// The position in a loop of the linalg op that is being written.
  Value position(unsigned loop);

  /// The element of a tensor that has only one.
  Value onlyElement(Value tensor);
  /// The element of `zeroPoint`, with the signedness of `of`, as a `type`.
  Value zeroPoint(Value zeroPoint, Value of, Type type);

  MixedSizes sizesOf(Value tensor);
  Value valueOf(mlir::OpFoldResult size);
  /// Evaluates `expression`, whose symbols stand for `sizes`.
  mlir::OpFoldResult apply(mlir::AffineExpr expression,
                           llvm::ArrayRef<mlir::OpFoldResult> sizes);

  /// `tensor`, through a tensor.cast if its type is another.
  Value castTo(Value tensor, Type type);
  Value filled(const MixedSizes &sizes, Value scalar);
  /// Pads an image, whose first and last dimensions are left as they are.
  /// `pads` has the amounts before and after each other dimension.
  Value padImage(Value image, llvm::ArrayRef<int64_t> pads, Value scalar);
  /// The sizes of an image's batch, and of the positions of a window in it.
  MixedSizes windowPositions(Value image,
                             llvm::ArrayRef<mlir::OpFoldResult> kernel,
                             llvm::ArrayRef<int64_t> strides,
                             llvm::ArrayRef<int64_t> dilations);

  /// A linalg.generic. `subscripts` has those of each input and then of
  /// `output`, and the loops that `output` does not have are reductions.
  Value generic(mlir::ValueRange inputs, Value output,
                llvm::ArrayRef<llvm::SmallVector<mlir::AffineExpr>> subscripts,
                Body body);
  /// A tensor with the result of `body` at each position.
  Value generate(const MixedSizes &sizes, Type element,
                 llvm::function_ref<Value()> body);
  /// A tensor with the result of `body` for each element of `tensor`.
  Value map(Value tensor, Type element, llvm::function_ref<Value(Value)> body);
  /// The subscripts `(d0, d1, ...)`.
  llvm::SmallVector<mlir::AffineExpr> loops(unsigned count);
};

} // namespace berth

#endif // BERTH_CONVERSION_TOSA_WRITER_H
