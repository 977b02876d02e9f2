// Writes arithmetic on indices as `arith` ops, and folds what it can.

#ifndef BERTH_BUILDERS_ARITHWRITER_H
#define BERTH_BUILDERS_ARITHWRITER_H

#include "Builders/LinearExpr.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace berth {

/// A linear expression over values of type `index`.
using IndexExpr = LinearExpr<mlir::Value>;

/// Writes the ops that compute `expr`. For `4*%i + %j + 3`:
///
///   %0 = arith.muli %i, %c4
///   %1 = arith.addi %0, %j
///   %2 = arith.addi %1, %c3
mlir::Value writeIndex(mlir::ImplicitLocOpBuilder &builder,
                       const IndexExpr &expr);
/// Returns an attribute for a constant `expr`, and writes any other.
mlir::OpFoldResult foldIndex(mlir::ImplicitLocOpBuilder &builder,
                             const IndexExpr &expr);

/// A builder with a short name for each `arith` op on indices and conditions.
/// An op is signed unless its name says otherwise.
class ArithWriter : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using Predicate = mlir::arith::CmpIPredicate;
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  Value index(int64_t number) {
    return mlir::arith::ConstantIndexOp::create(*this, number);
  }
  Value boolean(bool value) {
    return mlir::arith::ConstantOp::create(*this, getBoolAttr(value));
  }

  Value add(Value a, Value b) {
    return createOrFold<mlir::arith::AddIOp>(a, b);
  }
  Value subtract(Value a, Value b) {
    return createOrFold<mlir::arith::SubIOp>(a, b);
  }
  Value multiply(Value a, Value b) {
    return createOrFold<mlir::arith::MulIOp>(a, b);
  }
  /// The quotient, rounded toward 0.
  Value divide(Value a, Value b) {
    return createOrFold<mlir::arith::DivSIOp>(a, b);
  }
  Value remainder(Value a, Value b) {
    return createOrFold<mlir::arith::RemSIOp>(a, b);
  }
  Value min(Value a, Value b) {
    return createOrFold<mlir::arith::MinSIOp>(a, b);
  }
  Value max(Value a, Value b) {
    return createOrFold<mlir::arith::MaxSIOp>(a, b);
  }
  Value minUnsigned(Value a, Value b) {
    return createOrFold<mlir::arith::MinUIOp>(a, b);
  }
  Value maxUnsigned(Value a, Value b) {
    return createOrFold<mlir::arith::MaxUIOp>(a, b);
  }
  Value bitAnd(Value a, Value b) {
    return createOrFold<mlir::arith::AndIOp>(a, b);
  }
  Value bitOr(Value a, Value b) {
    return createOrFold<mlir::arith::OrIOp>(a, b);
  }
  Value compare(Predicate predicate, Value a, Value b) {
    return createOrFold<mlir::arith::CmpIOp>(predicate, a, b);
  }
  Value isLess(Value a, Value b) { return compare(Predicate::slt, a, b); }
  Value select(Value condition, Value a, Value b) {
    return createOrFold<mlir::arith::SelectOp>(condition, a, b);
  }

  /// The product of `factors`, which is 1 if there are none.
  Value product(mlir::ValueRange factors);
  /// The trip count of a loop from `begin` up to `end`. For an empty loop, the
  /// result is 0 or negative.
  Value tripCount(Value begin, Value end, int64_t step);

  /// The size of one dimension of a ranked memref.
  Value sizeOf(Value memref, unsigned dimension);
  /// The stride, in elements, of one dimension of a strided memref.
  Value strideOf(Value memref, unsigned dimension);
};

} // namespace berth

#endif // BERTH_BUILDERS_ARITHWRITER_H
