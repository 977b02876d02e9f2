#include "Builders/ArithWriter.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

Value berth::writeIndex(ImplicitLocOpBuilder &builder, const IndexExpr &expr) {
  Value sum;
  auto add = [&](Value term) {
    sum = sum ? builder.createOrFold<arith::AddIOp>(sum, term) : term;
  };
  for (auto [value, coefficient] : expr.terms()) {
    if (coefficient == 1)
      add(value);
    else
      add(builder.createOrFold<arith::MulIOp>(
          value, arith::ConstantIndexOp::create(builder, coefficient)));
  }
  if (expr.constant() || !sum)
    add(arith::ConstantIndexOp::create(builder, expr.constant()));
  return sum;
}

OpFoldResult berth::foldIndex(ImplicitLocOpBuilder &builder,
                              const IndexExpr &expr) {
  if (std::optional<int64_t> constant = expr.asConstant())
    return builder.getIndexAttr(*constant);
  return writeIndex(builder, expr);
}

Value ArithWriter::product(ValueRange factors) {
  Value result = index(1);
  for (Value factor : factors)
    result = multiply(factor, result);
  return result;
}

Value ArithWriter::tripCount(Value begin, Value end, int64_t step) {
  Value distance = subtract(end, begin);
  Value roundedUp = add(distance, index(step - 1));
  return divide(roundedUp, index(step));
}

Value ArithWriter::sizeOf(Value memref, unsigned dimension) {
  return createOrFold<memref::DimOp>(memref, index(dimension));
}

Value ArithWriter::strideOf(Value memref, unsigned dimension) {
  auto type = cast<MemRefType>(memref.getType());
  int64_t stride = type.getStridesAndOffset().first[dimension];
  if (ShapedType::isStatic(stride))
    return index(stride);
  if (!type.getLayout().isIdentity())
    return memref::ExtractStridedMetadataOp::create(*this, memref)
        .getStrides()[dimension];
  Value innerSize = sizeOf(memref, dimension + 1);
  return multiply(innerSize, strideOf(memref, dimension + 1));
}
