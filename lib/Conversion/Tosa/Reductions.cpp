// Lowers the maxima, minima and averages, over an axis or a window, that
// upstream gets wrong or refuses.
//
//   %y = tosa.reduce_max %x {axis = 1}
// becomes
//   %start = linalg.fill -inf
//   %m = linalg.reduce { arith.maximumf } ins(%x) outs(%start) dimensions = [1]
//   %y = tensor.expand_shape %m
//
// Workaround tosa-infinite-extremes: stock MLIR starts a maximum, and pads a
// pool, with the least finite number, which then beats minus infinity and an
// ignored NaN. Minima and argmax are wrong in the same way.

#include "Conversion/Tosa/Steps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

namespace {
/// The search for the largest or the least of some elements.
class Extreme {
public:
  template <typename Op>
  Extreme(TosaWriter &writer, Op op)
      : w(writer), type(getElementTypeOrSelf(op.getInput())),
        isLargest(!isa<tosa::ReduceMinOp>(*op)),
        ignoresNaN(isa<FloatType>(type) &&
                   op.getNanMode() == tosa::NanPropagationMode::IGNORE) {}

  /// Whether it is the maximum of linalg's named ops.
  bool isPlain() const { return !ignoresNaN && !type.isUnsignedInteger(); }

  /// Returns the value that leaves any other as it is.
  Value neutral() {
    auto real = dyn_cast<FloatType>(type);
    if (!real) {
      unsigned width = type.getIntOrFloatBitWidth();
      APSInt limit = (isLargest ? APSInt::getMinValue : APSInt::getMaxValue)(
          width, type.isUnsignedInteger());
      return w.retype(
          arith::ConstantOp::create(w, w.getIntegerAttr(signless(type), limit)),
          type);
    }
    const llvm::fltSemantics &format = real.getFloatSemantics();
    APFloat value = APFloat::getLargest(format, /*Negative=*/isLargest);
    if (ignoresNaN && APFloat::semanticsHasNaN(format))
      value = APFloat::getNaN(format);
    else if (APFloat::semanticsHasInf(format))
      value = APFloat::getInf(format, /*Negative=*/isLargest);
    return arith::ConstantOp::create(w, w.getFloatAttr(type, value));
  }

  /// Whether `next` replaces `best`. Of equal ones the first stays.
  Value beats(Value next, Value best) {
    if (!isLargest && !isa<FloatType>(type))
      std::swap(next, best);
    if (!isa<FloatType>(type)) {
      next = w.retype(next, signless(type));
      return arith::CmpIOp::create(w,
                                   type.isUnsignedInteger()
                                       ? arith::CmpIPredicate::ugt
                                       : arith::CmpIPredicate::sgt,
                                   next, w.retype(best, signless(type)));
    }
    Value isBetterOrNaN = arith::CmpFOp::create(
        w, isLargest ? arith::CmpFPredicate::UGT : arith::CmpFPredicate::ULT,
        next, best);
    Value number = ignoresNaN ? next : best;
    return arith::AndIOp::create(
        w, isBetterOrNaN,
        arith::CmpFOp::create(w, arith::CmpFPredicate::ORD, number, number));
  }

  Value choose(Value next, Value best) {
    if (!isa<FloatType>(type) || ignoresNaN)
      return select(beats(next, best), next, best);
    if (isLargest)
      return arith::MaximumFOp::create(w, next, best);
    return arith::MinimumFOp::create(w, next, best);
  }

  Value select(Value test, Value a, Value b) {
    return arith::SelectOp::create(w, test, a, b);
  }

private:
  TosaWriter &w;
  Type type;
  bool isLargest, ignoresNaN;
};
} // namespace

template <typename Op>
static Value lowerExtreme(TosaWriter &w, Op op) {
  if (getElementTypeOrSelf(op.getType()).isSignlessInteger())
    return {};
  Extreme extreme(w, op);
  int64_t axis = op.getAxis();
  MixedSizes sizes = w.sizesOf(op.getInput()), kept = sizes;
  kept.erase(kept.begin() + axis);
  sizes[axis] = w.getIndexAttr(1);
  Value best = linalg::ReduceOp::create(
                   w, op.getInput(), w.filled(kept, extreme.neutral()), axis,
                   [&](OpBuilder &, Location, ValueRange elements) {
                     linalg::YieldOp::create(
                         w, extreme.choose(elements[0], elements[1]));
                   })
                   .getResult(0);

  // The axis comes back, in a group with a neighbour.
  SmallVector<ReassociationIndices> groups(kept.size());
  for (int64_t i = 0, last = int64_t(kept.size()) - 1;
       last >= 0 && i <= last + 1; ++i)
    groups[std::min(i - (i > axis), last)].push_back(i);
  auto type = RankedTensorType::get(decomposeMixedValues(sizes).first,
                                    getElementTypeOrSelf(best));
  return tensor::ExpandShapeOp::create(w, type, best, groups, sizes);
}

static Value lowerArgMax(TosaWriter &w, tosa::ArgMaxOp op) {
  Extreme extreme(w, op);
  Type element = getElementTypeOrSelf(op.getType());
  MixedSizes sizes = w.sizesOf(op.getInput());
  AffineMap all = w.getMultiDimIdentityMap(sizes.size());
  AffineMap kept = all.dropResult(op.getAxis());
  SmallVector<utils::IteratorType> iterators(sizes.size(),
                                             utils::IteratorType::parallel);
  iterators[op.getAxis()] = utils::IteratorType::reduction;
  sizes.erase(sizes.begin() + op.getAxis());
  sizes = withStaticSizes(sizes, op.getType());
  SmallVector<Value> starts = {w.filled(sizes, w.number(element, 0)),
                               w.filled(sizes, extreme.neutral())};
  auto writeBody = [&](OpBuilder &, Location, ValueRange elements) {
    Value next = elements[0], place = elements[1], best = elements[2];
    Value here = w.convert(w.position(op.getAxis()), element);
    Value isBetter = extreme.beats(next, best);
    linalg::YieldOp::create(w,
                            ValueRange{extreme.select(isBetter, here, place),
                                       extreme.select(isBetter, next, best)});
  };
  return linalg::GenericOp::create(w, ValueRange(starts).getTypes(),
                                   op.getInput(), starts, {all, kept, kept},
                                   iterators, writeBody)
      .getResult(0);
}

namespace {
/// The operands of a linalg op that reduces each window of a pool.
struct PoolOperands {
  template <typename Op>
  PoolOperands(TosaWriter &w, Op op, Value padding, Value neutral)
      : strides(op.getStride()) {
    MixedSizes kernel = getAsIndexOpFoldResult(w.getContext(), op.getKernel());
    image = w.padImage(op.getInput(), op.getPad(), padding);
    MixedSizes sizes = w.windowPositions(image, kernel, strides, {1, 1});
    sizes.front() = w.sizesOf(op.getInput()).front();
    sizes.push_back(w.sizesOf(op.getInput()).back());
    start = w.filled(withStaticSizes(sizes, op.getType()), neutral);
    window = tensor::EmptyOp::create(w, kernel, neutral.getType());
  }

  Value reduce(TosaWriter &w, function_ref<Value(Value, Value)> combine) const {
    AffineExpr n, y, x, c, dy, dx;
    bindDims(w.getContext(), n, y, x, c, dy, dx);
    return w.generic(
        {image, window}, start,
        {{n, y * strides[0] + dy, x * strides[1] + dx, c},
         {dy, dx},
         {n, y, x, c}},
        [&](ValueRange elements) { return combine(elements[0], elements[2]); });
  }

  ArrayRef<int64_t> strides;
  /// Only the sizes of `window` matter.
  Value image, window, start;
};
} // namespace

static Value lowerMaxPool(TosaWriter &w, tosa::MaxPool2dOp op) {
  Extreme extreme(w, op);
  Value neutral = extreme.neutral();
  PoolOperands pool(w, op, neutral, neutral);
  if (!extreme.isPlain())
    return pool.reduce(
        w, [&](Value next, Value best) { return extreme.choose(next, best); });
  return linalg::PoolingNhwcMaxOp::create(
             w, pool.start.getType(), ValueRange{pool.image, pool.window},
             pool.start, w.getI64VectorAttr(pool.strides),
             w.getI64VectorAttr({1, 1}))
      .getResult(0);
}

/// How many elements of the window at the current position are not padding.
static Value countInWindow(TosaWriter &w, tosa::AvgPool2dOp op,
                           const MixedSizes &sizes) {
  auto index = [&](int64_t value) { return w.number(w.getIndexType(), value); };
  Value count = index(1);
  for (size_t axis : {0, 1}) {
    Value first = w.multiply(w.position(axis + 1), index(op.getStride()[axis]));
    first = w.subtract(first, index(op.getPad()[2 * axis]));
    Value end = w.add(first, index(op.getKernel()[axis]));
    end = arith::MinSIOp::create(w, end, w.valueOf(sizes[axis + 1]));
    first = arith::MaxSIOp::create(w, first, index(0));
    count = w.multiply(count, w.subtract(end, first));
  }
  return w.convert(count, w.getI32Type());
}

/// Returns the quotient as the specification has it: scaled by a reciprocal.
static Value divideByScaling(TosaWriter &w, Value sum, Value count) {
  Type i32 = w.getI32Type(), i64 = w.getI64Type();
  Value zeros =
      math::CountLeadingZerosOp::create(w, w.subtract(count, w.number(i32, 1)));
  Value bits = w.convert(w.subtract(w.number(i32, 32), zeros), i64);
  Value one = arith::ShLIOp::create(w, w.number(i64, (1 << 30) + 1), bits);
  Value multiplier =
      w.convert(arith::DivUIOp::create(w, one, w.convert(count, i64)), i32);
  Value shift = w.convert(w.add(bits, w.number(i64, 30)), w.getI8Type());
  return tosa::ApplyScaleOp::create(w, i32, sum, multiplier, shift,
                                    tosa::RoundingMode::SINGLE_ROUND);
}

static Value lowerAveragePool(TosaWriter &w, tosa::AvgPool2dOp op) {
  Value x = op.getInput();
  if (!hasUnsignedElements(op) && denseConstant(op.getInputZp()) &&
      denseConstant(op.getOutputZp()) &&
      ShapedType::isStaticShape(
          op.getInput().getType().getShape().drop_front()))
    return {};
  Type element = getElementTypeOrSelf(x), accumulator = op.getAccType();
  Value zero = w.zeroPoint(op.getInputZp(), x, element);
  Value wideZero = w.convert(zero, accumulator);
  Value offset = w.zeroPoint(op.getOutputZp(), x, accumulator);
  MixedSizes sizes = w.sizesOf(x);
  PoolOperands pool(w, op, zero, w.number(accumulator, 0));
  Value sums = pool.reduce(w, [&](Value next, Value sum) {
    return w.add(sum, w.subtract(w.convert(next, accumulator), wideZero));
  });
  return w.map(sums, element, [&](Value sum) {
    Value count = countInWindow(w, op, sizes);
    if (auto integer = dyn_cast<IntegerType>(element))
      return w.saturate(w.add(divideByScaling(w, sum, count), offset), integer);
    return w.convert(
        arith::DivFOp::create(w, sum, w.convert(count, accumulator)), element);
  });
}

Value berth::lowerReduction(TosaWriter &w, Operation *op) {
  return TypeSwitch<Operation *, Value>(op)
      .Case<tosa::ReduceMaxOp, tosa::ReduceMinOp>(
          [&](auto op) { return lowerExtreme(w, op); })
      .Case([&](tosa::ArgMaxOp op) { return lowerArgMax(w, op); })
      .Case([&](tosa::MaxPool2dOp op) { return lowerMaxPool(w, op); })
      .Case([&](tosa::AvgPool2dOp op) { return lowerAveragePool(w, op); })
      .Default(Value());
}
