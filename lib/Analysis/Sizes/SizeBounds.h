// What is known of an integer on entry to its function, and how ops carry that
// from their operands to their results.

#ifndef BERTH_ANALYSIS_SIZES_SIZEBOUNDS_H
#define BERTH_ANALYSIS_SIZES_SIZEBOUNDS_H

#include "Analysis/Sizes/SizeExpr.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace berth {

/// More elements than any memory has room for.
constexpr int64_t impossibleSize = int64_t(1) << 48;

/// The value bounds of an integer or a dimension.
struct SizeBounds {
  /// The constants that it lies between. They hold under overflow.
  mlir::ConstantIntRanges range;
  /// Expressions over the function's arguments: for the integer itself, and for
  /// signed bounds that hold unless a size overflows 64 bits. Each may be null.
  /// If `exact` is not, the others equal it.
  SizeExpr exact = {}, lower = {}, upper = {};

  /// Prints `= EXPR` or `in [LOWER, UPPER]`.
  void print(llvm::raw_ostream &out) const;
};

/// Whether an end of a range says something of the program, and is not just the
/// extreme of a 32-bit or 64-bit type.
bool isInformativeBound(const llvm::APInt &bound);

/// The range of the result of an integer op.
mlir::ConstantIntRanges
inferRange(mlir::Operation *op,
           llvm::ArrayRef<mlir::ConstantIntRanges> operands);

/// The bounds of the result of an integer op.
SizeBounds inferBounds(SizeContext &context, mlir::Operation *op,
                       llvm::ArrayRef<SizeBounds> operands);

/// The bounds of an integer that has either `a` or `b`.
SizeBounds joinBounds(const SizeBounds &a, const SizeBounds &b);

/// `bounds`, with each missing expression that its range can give filled in.
SizeBounds completeBounds(SizeContext &context, SizeBounds bounds,
                          mlir::Type type);

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_SIZEBOUNDS_H
