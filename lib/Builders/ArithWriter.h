// A builder for arithmetic on indices, which folds what it can.

#ifndef BERTH_BUILDERS_ARITHWRITER_H
#define BERTH_BUILDERS_ARITHWRITER_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace berth {

class ArithWriter : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using Predicate = mlir::arith::CmpIPredicate;
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  Value index(int64_t number) {
    return mlir::arith::ConstantIndexOp::create(*this, number);
  }
  Value truth(bool value) {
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
  /// These four are signed, and a quotient rounds toward 0.
  Value divide(Value a, Value b) {
    return createOrFold<mlir::arith::DivSIOp>(a, b);
  }
  Value remainder(Value a, Value b) {
    return createOrFold<mlir::arith::RemSIOp>(a, b);
  }
  Value least(Value a, Value b) {
    return createOrFold<mlir::arith::MinSIOp>(a, b);
  }
  Value greatest(Value a, Value b) {
    return createOrFold<mlir::arith::MaxSIOp>(a, b);
  }

  Value leastUnsigned(Value a, Value b) {
    return createOrFold<mlir::arith::MinUIOp>(a, b);
  }
  Value both(Value a, Value b) {
    return createOrFold<mlir::arith::AndIOp>(a, b);
  }
  Value either(Value a, Value b) {
    return createOrFold<mlir::arith::OrIOp>(a, b);
  }
  Value compare(Predicate predicate, Value a, Value b) {
    return createOrFold<mlir::arith::CmpIOp>(predicate, a, b);
  }
  Value select(Value condition, Value a, Value b) {
    return createOrFold<mlir::arith::SelectOp>(condition, a, b);
  }
};

} // namespace berth

#endif // BERTH_BUILDERS_ARITHWRITER_H
