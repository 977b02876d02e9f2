// Lowers the elementwise ops that upstream does not: those on unsigned
// integers, and those with parameters that are not constants. An op with
// several operands stays in TOSA, so that upstream writes its broadcasts:
//
//   %y = tosa.maximum %a, %b : tensor<4xui8>
// becomes
//   %m = tosa.maximum (tosa.cast %a), (tosa.cast %b) : tensor<4xi16>
//   %y = tosa.cast %m : tensor<4xui8>
//
// Workaround tosa-unsigned: stock MLIR casts whole tensors of unsigned integers
// to signless ones, by ops that nothing can bufferize, and then takes most of
// them as signed.

#include "Conversion/Tosa/Steps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

static unsigned widthOf(Type type) { return type.getIntOrFloatBitWidth(); }

static Value castElements(TosaWriter &w, Value tensor, Type element) {
  return tosa::CastOp::create(
      w, cast<TensorType>(tensor.getType()).clone(element), tensor);
}

/// Converts a float to the nearest integer, with saturation.
static Value roundToUnsigned(TosaWriter &w, Value x, Type type) {
  if (widthOf(x.getType()) < 32)
    x = w.convert(x, w.getF32Type());
  x = arith::MaximumFOp::create(w, math::RoundEvenOp::create(w, x),
                                w.number(x.getType(), 0));
  Value limit = arith::ConstantOp::create(
      w, w.getFloatAttr(x.getType(), std::ldexp(1.0, int(widthOf(type)))));
  Value isOver = arith::CmpFOp::create(w, arith::CmpFPredicate::UGE, x, limit);
  Value largest = w.number(signless(type), -1);
  Value bits = arith::FPToUIOp::create(w, signless(type), x);
  return w.retype(arith::SelectOp::create(w, isOver, largest, bits), type);
}

// Workaround tosa-cast-same-width: stock MLIR makes invalid IR of a cast
// between two floats of one width.
static Value lowerCast(TosaWriter &w, tosa::CastOp op) {
  Type from = getElementTypeOrSelf(op.getInput());
  Type to = getElementTypeOrSelf(op.getType());
  bool isOfOneWidth = isa<FloatType>(from) && isa<FloatType>(to) &&
                      widthOf(from) == widthOf(to);
  if (!hasUnsignedElements(op) && !isOfOneWidth)
    return {};
  return w.map(op.getInput(), to, [&](Value x) -> Value {
    if (isa<FloatType>(from) && to.isInteger())
      return roundToUnsigned(w, x, to);
    if (!to.isInteger(1))
      return w.convert(x, to);
    x = w.retype(x, signless(from));
    return arith::CmpIOp::create(w, arith::CmpIPredicate::ne, x,
                                 w.number(x.getType(), 0));
  });
}

static Value lowerClamp(TosaWriter &w, tosa::ClampOp op) {
  if (!hasUnsignedElements(op))
    return {};
  Type type = getElementTypeOrSelf(op.getType());
  auto bound = [&](Attribute attribute) {
    return w.number(signless(type),
                    cast<IntegerAttr>(attribute).getValue().getSExtValue());
  };
  Value low = bound(op.getMinVal()), high = bound(op.getMaxVal());
  return w.map(op.getInput(), type, [&](Value x) {
    x = arith::MaxUIOp::create(w, w.retype(x, signless(type)), low);
    return w.retype(arith::MinUIOp::create(w, x, high), type);
  });
}

static Value lowerNegate(TosaWriter &w, tosa::NegateOp op) {
  if (!hasUnsignedElements(op) && denseConstant(op.getInput1Zp()) &&
      denseConstant(op.getOutputZp()))
    return {};
  Value x = op.getInput1();
  auto type = dyn_cast<IntegerType>(getElementTypeOrSelf(x));
  if (!type)
    return w.map(x, getElementTypeOrSelf(x), [&](Value element) -> Value {
      return arith::NegFOp::create(w, element);
    });
  Type wide = w.getIntegerType(std::max(2 * type.getWidth(), 8u));
  Value zeros = w.zeroPoint(op.getInput1Zp(), x, wide);
  zeros = w.add(zeros, w.zeroPoint(op.getOutputZp(), x, wide));
  return w.map(x, type, [&](Value element) {
    return w.saturate(w.subtract(zeros, w.convert(element, wide)), type);
  });
}

/// Lowers a `tosa.table`, whose first entry is for the least value of the
/// input's type.
static Value lowerTable(TosaWriter &w, tosa::TableOp op) {
  if (!hasUnsignedElements(op))
    return {};
  Type from = getElementTypeOrSelf(op.getInput1()), i32 = w.getI32Type();
  Type to = getElementTypeOrSelf(op.getType());
  if (!from.isInteger(8) && !from.isInteger(16))
    return {};
  auto entry = [&](Value at, Type type) {
    at = w.convert(at, w.getIndexType());
    return w.convert(tensor::ExtractOp::create(w, op.getTable(), at), type);
  };
  return w.map(op.getInput1(), to, [&](Value x) {
    x = w.convert(x, i32);
    if (!from.isUnsignedInteger())
      x = w.add(x, w.number(i32, 1 << (widthOf(from) - 1)));
    if (from.isInteger(8))
      return entry(x, to);
    Value step = w.number(i32, 128);
    Value at = arith::DivUIOp::create(w, x, step);
    Value base = entry(at, i32);
    Value slope = w.subtract(entry(w.add(at, w.number(i32, 1)), i32), base);
    Value rise = w.multiply(slope, arith::RemUIOp::create(w, x, step));
    return w.convert(w.add(w.multiply(base, step), rise), to);
  });
}

static Value lowerRescale(TosaWriter &w, tosa::RescaleOp op) {
  // Workaround tosa-inexact-round: stock MLIR refuses this mode, for which the
  // specification allows single rounding.
  if (op.getRoundingMode() == tosa::RoundingMode::INEXACT_ROUND)
    op.setRoundingMode(tosa::RoundingMode::SINGLE_ROUND);
  if (llvm::all_of(op->getOperands().drop_front(), denseConstant))
    return {};

  // The attributes say which elements are unsigned, whatever the types say.
  auto meant = [&](Value tensor, bool isUnsigned) {
    return IntegerType::get(
        w.getContext(), widthOf(getElementTypeOrSelf(tensor)),
        isUnsigned ? IntegerType::Unsigned : IntegerType::Signless);
  };
  IntegerType from = meant(op.getInput(), op.getInputUnsigned());
  IntegerType to = meant(op.getOutput(), op.getOutputUnsigned());
  Type i32 = w.getI32Type(), element = getElementTypeOrSelf(op.getType());
  Type wide = from.getWidth() > 32 ? w.getI64Type() : i32;
  Value before =
      w.convert(w.retype(w.onlyElement(op.getInputZp()), from), wide);
  Value after = w.convert(w.retype(w.onlyElement(op.getOutputZp()), to), i32);

  MixedSizes sizes = w.sizesOf(op.getInput());
  SmallVector<AffineExpr> all = w.loops(sizes.size());
  AffineExpr channel =
      op.getPerChannel() ? all.back() : w.getAffineConstantExpr(0);
  return w.generic({op.getInput(), op.getMultiplier(), op.getShift()},
                   tensor::EmptyOp::create(w, sizes, element),
                   {all, {channel}, {channel}, all}, [&](ValueRange elements) {
                     Value x = w.convert(w.retype(elements[0], from), wide);
                     x = w.subtract(x, before);
                     x = tosa::ApplyScaleOp::create(
                         w, i32, x, w.convert(elements[1], i32), elements[2],
                         op.getRoundingMode());
                     return w.retype(w.saturate(w.add(x, after), to), element);
                   });
}

static Value lowerMultiply(TosaWriter &w, tosa::MulOp op) {
  Value shift = op.getShift();
  if (denseConstant(shift))
    return {};
  auto byte = RankedTensorType::get({1}, w.getI8Type());
  op.getShiftMutable().assign(
      tosa::ConstOp::create(w, byte, cast<ElementsAttr>(w.getZeroAttr(byte))));
  // The specification allows a shift only for this type.
  Type element = getElementTypeOrSelf(op.getInput1());
  if (!element.isInteger(32))
    return {};

  Type i64 = w.getI64Type();
  auto type = cast<RankedTensorType>(op.getType()).clone(i64);
  Value a = castElements(w, op.getInput1(), i64);
  Value product = tosa::MulOp::create(
      w, type, a, castElements(w, op.getInput2(), i64), op.getShift());
  Value amount = w.filled(MixedSizes(type.getRank(), w.getIndexAttr(1)),
                          w.convert(w.onlyElement(shift), i64));
  Value shifted = tosa::ArithmeticRightShiftOp::create(w, type, product, amount,
                                                       /*round=*/true);
  return castElements(w, shifted, getElementTypeOrSelf(op.getType()));
}

/// Does `op` on signless integers, and casts its result back.
static Value lowerOnSignless(TosaWriter &w, Operation *op) {
  Type result = getElementTypeOrSelf(op->getResult(0));
  // These take the top bit for a sign, so they need room above it.
  bool needsSign =
      isa<tosa::AbsOp, tosa::ArithmeticRightShiftOp, tosa::GreaterOp,
          tosa::GreaterEqualOp, tosa::MaximumOp, tosa::MinimumOp>(op);
  if (auto multiply = dyn_cast<tosa::MulOp>(op))
    needsSign =
        widthOf(getElementTypeOrSelf(multiply.getInput1())) < widthOf(result);
  auto substitute = [&](Type type) -> Type {
    if (!type.isUnsignedInteger())
      return type;
    return w.getIntegerType(widthOf(type) << needsSign);
  };
  SmallVector<Value> operands;
  for (Value operand : op->getOperands())
    operands.push_back(
        castElements(w, operand, substitute(getElementTypeOrSelf(operand))));
  Operation *copy = w.clone(*op);
  copy->setOperands(operands);
  Value value = copy->getResult(0);
  value.setType(cast<TensorType>(value.getType()).clone(substitute(result)));
  return castElements(w, value, result);
}

Value berth::lowerElementwise(TosaWriter &w, Operation *op) {
  Value lowered =
      TypeSwitch<Operation *, Value>(op)
          .Case([&](tosa::CastOp op) { return lowerCast(w, op); })
          .Case([&](tosa::ClampOp op) { return lowerClamp(w, op); })
          .Case([&](tosa::MulOp op) { return lowerMultiply(w, op); })
          .Case([&](tosa::NegateOp op) { return lowerNegate(w, op); })
          .Case([&](tosa::RescaleOp op) { return lowerRescale(w, op); })
          .Case([&](tosa::TableOp op) { return lowerTable(w, op); })
          .Default(Value());
  bool computes =
      op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() ||
      isa<tosa::MulOp, tosa::ReduceSumOp, tosa::ReduceProductOp>(op);
  if (lowered || !computes || !hasUnsignedElements(op))
    return lowered;
  return lowerOnSignless(w, op);
}
