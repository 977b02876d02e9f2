// The rules that say, op by op, what a size is made from. `SizeAnalysis` and
// `SymbolicSizes` both follow these, and know no shape rules of their own.

#ifndef BERTH_ANALYSIS_SIZES_SIZEDEFINITIONS_H
#define BERTH_ANALYSIS_SIZES_SIZEDEFINITIONS_H

#include "Analysis/Sizes/SizeExpr.h"

namespace berth {

/// What a size is, in terms of the sizes one step before it. At most one of
/// `choices`, `arithmetic`, `exact` and the two bounds is set, and none is if
/// nothing is known.
struct SizeDefinition {
  /// The sizes of which it is always one: the source of a view or a cast, or
  /// all that branches pass to it.
  llvm::SmallVector<ValueOrDim, 2> choices = {};
  /// Whether branches or a select pass those, so that they may form a cycle.
  bool isJoin = false;
  /// The op that computes it from integers, and can infer its range.
  mlir::Operation *arithmetic = nullptr;
  SizeExpr exact = {};
  SizeExpr lower = {}, upper = {};

  /// `choices`, or the operands of which a select or a maximum picks one.
  llvm::SmallVector<ValueOrDim, 2> possibleValues() const;
};

class SizeDefinitions {
public:
  explicit SizeDefinitions(SizeContext &context) : context(context) {}

  /// The definition of `size`. The common ops of upstream have rules here, for
  /// speed. Any other op is asked through `ValueBoundsOpInterface`.
  SizeDefinition definitionOf(ValueOrDim size);

  /// The least or the greatest result of `map`; null if it has none.
  SizeExpr minOf(mlir::AffineMap map, llvm::ArrayRef<ValueOrDim> operands);
  SizeExpr maxOf(mlir::AffineMap map, llvm::ArrayRef<ValueOrDim> operands);

private:
  std::optional<SizeDefinition> defineInteger(mlir::Value value);
  std::optional<SizeDefinition> defineDim(mlir::Value shaped, int64_t dim);
  SizeDefinition askValueBounds(ValueOrDim size);
  SizeDefinition sameAs(mlir::OpFoldResult size);
  SizeExpr exprOf(mlir::AffineExpr affine, unsigned numDims,
                  llvm::ArrayRef<ValueOrDim> operands);
  /// The values that control flow passes to `value`; none unless all are known.
  llvm::ArrayRef<mlir::Value> incomingValuesOf(mlir::Value value);

  SizeContext &context;
  /// The ops whose results and block arguments are in `incoming`.
  llvm::DenseSet<mlir::Operation *> scanned;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value, 2>> incoming;
};

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_SIZEDEFINITIONS_H
