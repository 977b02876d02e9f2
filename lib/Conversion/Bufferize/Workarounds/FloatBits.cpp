#include "Conversion/Bufferize/Workarounds/FloatBits.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace berth;

using Predicate = arith::CmpIPredicate;
using arith::RoundingMode;

bool berth::isSmallFloat(Type type) {
  auto real = dyn_cast<FloatType>(getElementTypeOrSelf(type));
  return real && real.getWidth() <= 8;
}

namespace {
/// How the bits of a float type stand for numbers. A magnitude is those bits
/// without the sign; magnitudes are ordered as the numbers are.
struct Format {
  explicit Format(FloatType type)
      : semantics(type.getFloatSemantics()), width(type.getWidth()),
        fraction(int(APFloat::semanticsPrecision(semantics)) - 1),
        minExponent(APFloat::semanticsMinExponent(semantics)),
        hasZero(APFloat::semanticsHasZero(semantics)),
        hasSign(APFloat::semanticsHasSignedRepr(semantics)),
        largest(APFloat::getLargest(semantics).bitcastToAPInt()) {
    if (APFloat::semanticsHasInf(semantics))
      infinity = APFloat::getInf(semantics).bitcastToAPInt();
    if (APFloat::semanticsHasNaN(semantics))
      nan = APFloat::getQNaN(semantics).bitcastToAPInt();
  }

  APInt signBit() const {
    return hasSign ? APInt::getSignMask(width) : APInt::getZero(width);
  }
  /// Whether NaN takes the place of the negative zero.
  bool hasOneZero() const { return nan && *nan == signBit(); }
  /// Returns what the exponent field exceeds the exponent by.
  int bias() const { return int(hasZero) - minExponent; }

  const llvm::fltSemantics &semantics;
  int width, fraction, minExponent;
  bool hasZero, hasSign;
  APInt largest;
  std::optional<APInt> infinity, nan;
};

/// Writes ops on integers of one width, in the shape of a given value.
class Bits {
public:
  Bits(ImplicitLocOpBuilder &builder, Value like, unsigned width)
      : builder(builder), shape(like.getType()), width(width) {}

  Type of(Type element) const {
    auto vector = dyn_cast<VectorType>(shape);
    return vector ? vector.clone(element) : element;
  }
  Type integers(unsigned bits) const {
    return of(builder.getIntegerType(bits));
  }

  template <typename Op, typename Left, typename Right>
  Value apply(const Left &left, const Right &right) {
    Value first = value(left);
    return Op::create(builder, first, value(right));
  }
  template <typename Right>
  Value is(Value left, Predicate predicate, const Right &right) {
    return arith::CmpIOp::create(builder, predicate, left, value(right));
  }
  template <typename Then, typename Else>
  Value choose(Value condition, const Then &then, const Else &otherwise) {
    Value first = value(then);
    return arith::SelectOp::create(builder, condition, first, value(otherwise));
  }

private:
  static Value value(Value given) { return given; }
  Value value(int number) {
    return value(APInt(width, number, /*isSigned=*/true));
  }
  Value value(const APInt &number) {
    return createScalarOrSplatConstant(builder, builder.getLoc(),
                                       integers(width), number.zext(width));
  }

  ImplicitLocOpBuilder &builder;
  Type shape;
  unsigned width;
};
} // namespace

using arith::AddIOp, arith::AndIOp, arith::MaxSIOp, arith::MinSIOp,
    arith::OrIOp, arith::ShLIOp, arith::ShRUIOp, arith::SubIOp;

static FloatType floatTypeOf(Value number) {
  return cast<FloatType>(getElementTypeOrSelf(number));
}

Value berth::writeWidening(ImplicitLocOpBuilder &builder, Value number) {
  Format from(floatTypeOf(number)), to(builder.getF32Type());
  Bits bits(builder, number, to.width);
  Type real = bits.of(builder.getF32Type()), word = bits.integers(to.width);
  Value code = arith::ExtUIOp::create(
      builder, word,
      arith::BitcastOp::create(builder, bits.integers(from.width), number));
  Value magnitude = bits.apply<AndIOp>(code, ~from.signBit());
  Value normal = bits.apply<AddIOp>(
      bits.apply<ShLIOp>(magnitude, to.fraction - from.fraction),
      (to.bias() - from.bias()) << to.fraction);
  // With an exponent field of 0, the number is a multiple of the least one.
  APFloat least = scalbn(APFloat(1.0F), from.minExponent - from.fraction,
                         APFloat::rmNearestTiesToEven);
  Value tiny =
      createScalarOrSplatConstant(builder, builder.getLoc(), real, least);
  if (from.hasZero)
    tiny = arith::MulFOp::create(
        builder, arith::SIToFPOp::create(builder, real, magnitude), tiny);
  tiny = arith::BitcastOp::create(builder, word, tiny);
  Value result = bits.choose(
      bits.is(magnitude, Predicate::ult, 1 << from.fraction), tiny, normal);
  if (from.nan)
    result = bits.choose(from.hasOneZero()
                             ? bits.is(code, Predicate::eq, *from.nan)
                             : bits.is(magnitude, Predicate::ugt, from.largest),
                         *to.nan, result);
  if (from.infinity)
    result = bits.choose(bits.is(magnitude, Predicate::eq, *from.infinity),
                         *to.infinity, result);
  if (from.hasSign)
    result = bits.apply<OrIOp>(
        result, bits.apply<ShLIOp>(bits.apply<AndIOp>(code, from.signBit()),
                                   to.width - from.width));
  return arith::BitcastOp::create(builder, real, result);
}

/// Returns what to add to `significand` so that dropping its low `shift` bits
/// rounds it as `mode` says. `isAway` is for the modes that have a direction.
static Value writeIncrement(Bits &bits, Value significand, Value shift,
                            RoundingMode mode, Value isAway) {
  Value unit = bits.apply<ShLIOp>(1, shift);
  if (isAway)
    return bits.choose(isAway, bits.apply<SubIOp>(unit, 1), 0);
  Value half = bits.apply<ShRUIOp>(unit, 1);
  if (mode == RoundingMode::to_nearest_away)
    return half;
  Value isOdd = bits.apply<AndIOp>(bits.apply<ShRUIOp>(significand, shift), 1);
  return bits.apply<AddIOp>(bits.apply<SubIOp>(half, 1), isOdd);
}

Value berth::writeRounding(ImplicitLocOpBuilder &builder, Value number,
                           FloatType type, RoundingMode mode) {
  Format to(type);
  // The source needs a hidden bit, and every exponent of `type` as a normal
  // one.
  for (FloatType wider :
       {FloatType(builder.getF32Type()), FloatType(builder.getF64Type()),
        FloatType(builder.getF128Type())})
    if (FloatType own = floatTypeOf(number);
        own.getWidth() < wider.getWidth() &&
        (own.getWidth() < 32 || own.isF80() ||
         Format(own).minExponent > to.minExponent))
      number = arith::ExtFOp::create(
          builder, Bits(builder, number, 0).of(wider), number);
  Format from(floatTypeOf(number));
  Bits bits(builder, number, from.width);
  Value code =
      arith::BitcastOp::create(builder, bits.integers(from.width), number);
  Value magnitude = bits.apply<AndIOp>(code, ~from.signBit());
  Value isNegative = bits.is(code, Predicate::slt, 0);
  Value isAway;
  if (mode == RoundingMode::downward)
    isAway = isNegative;
  else if (mode == RoundingMode::upward)
    isAway = bits.is(code, Predicate::sge, 0);
  else if (mode == RoundingMode::toward_zero)
    isAway = bits.is(code, Predicate::ult, 0);

  Value exponent =
      bits.apply<MaxSIOp>(bits.apply<ShRUIOp>(magnitude, from.fraction), 1);
  Value significand = bits.apply<SubIOp>(
      magnitude,
      bits.apply<ShLIOp>(bits.apply<SubIOp>(exponent, 1), from.fraction));
  // Below the least normal exponent of `type`, more bits are dropped.
  Value excess = bits.apply<SubIOp>(exponent, to.minExponent + from.bias());
  Value shift =
      bits.apply<MinSIOp>(bits.apply<SubIOp>(from.fraction - to.fraction,
                                             bits.apply<MinSIOp>(excess, 0)),
                          from.fraction + 2);
  Value rounded = bits.apply<ShRUIOp>(
      bits.apply<AddIOp>(
          significand, writeIncrement(bits, significand, shift, mode, isAway)),
      shift);
  // The hidden bit, and a carry out of the fraction, go into the exponent
  // field.
  Value result = bits.apply<AddIOp>(
      bits.apply<ShLIOp>(bits.apply<MaxSIOp>(excess, 0), to.fraction), rounded);
  if (!to.hasZero)
    result = bits.apply<MaxSIOp>(bits.apply<SubIOp>(result, 1), 0);

  APInt overflow = to.infinity.value_or(to.nan.value_or(to.largest));
  Value isTooLarge = bits.is(result, Predicate::ugt, to.largest);
  if (isAway) {
    Value leavesRange = bits.apply<OrIOp>(
        isAway, bits.is(magnitude, Predicate::eq, *from.infinity));
    result = bits.choose(
        isTooLarge, bits.choose(leavesRange, overflow, to.largest), result);
  } else {
    result = bits.choose(isTooLarge, overflow, result);
  }
  result = bits.choose(bits.is(magnitude, Predicate::ugt, *from.infinity),
                       to.nan.value_or(to.largest), result);
  if (!to.hasSign) {
    result = bits.choose(bits.is(code, Predicate::ugt, from.signBit()), *to.nan,
                         result);
  } else {
    if (to.hasOneZero())
      isNegative =
          bits.apply<AndIOp>(isNegative, bits.is(result, Predicate::ne, 0));
    result = bits.choose(isNegative, bits.apply<OrIOp>(result, to.signBit()),
                         result);
  }
  return arith::BitcastOp::create(
      builder, bits.of(type),
      arith::TruncIOp::create(builder, bits.integers(to.width), result));
}
