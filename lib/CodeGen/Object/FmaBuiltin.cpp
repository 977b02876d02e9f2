// An `fma` that rounds once, as newlib's does not. It adds in integers of four
// times the width, where the last bit stands for all that is shifted out.

#include "CodeGen/Object/BuiltinWriter.h"

using namespace llvm;
using namespace berth;

namespace {
class FmaWriter : BuiltinWriter {
public:
  FmaWriter(StringRef name, Module &module)
      : BuiltinWriter(name, module),
        type(name == "fma" ? getDoubleTy() : getFloatTy()),
        width(int(type->getScalarSizeInBits())), wide(4 * width),
        fraction(int(APFloat::semanticsPrecision(type->getFltSemantics())) - 1),
        bias(APFloat::semanticsMaxExponent(type->getFltSemantics())),
        bits(bitsOf(type)), sum(getIntNTy(wide)),
        infinity(
            getInt(APFloat::getInf(type->getFltSemantics()).bitcastToAPInt())) {
  }

  Function *write() {
    begin(type, {type, type, type});
    // The rest of the firmware keeps its own `fma`.
    function->setLinkage(Function::InternalLinkage);
    Value *a = function->getArg(0), *b = function->getArg(1),
          *c = function->getArg(2);
    ScaledDigits x = split(a), y = split(b), z = normalize(split(c), 3);
    ScaledDigits product =
        normalize({CreateXor(x.isNegative, y.isNegative),
                   CreateMul(x.digits, y.digits), CreateAdd(x.scale, y.scale)},
                  3);
    Value *scale = greatest(product.scale, z.scale);
    auto signedDigits = [&](ScaledDigits term) {
      Value *digits = shiftOut(term.digits, CreateSub(scale, term.scale));
      return CreateSelect(term.isNegative, CreateNeg(digits), digits);
    };
    Value *total = signedDigits(product);
    total = CreateAdd(total, signedDigits(z));
    ScaledDigits exact = normalize(
        {CreateIsNeg(total),
         CreateBinaryIntrinsic(Intrinsic::abs, total, getFalse()), scale},
        1);

    Value *fused = round(exact, total);

    // A product that is 0, infinite or NaN needs no rounding.
    Value *isRounded =
        CreateAnd({isFinite[0], isFinite[1], CreateIsNotNull(product.digits)});
    CreateRet(CreateSelect(isRounded, CreateSelect(isFinite[2], fused, c),
                           CreateFAdd(CreateFMul(a, b), c)));
    return function;
  }

private:
  /// The number `digits` times 2 to the `scale`, with a sign.
  struct ScaledDigits {
    Value *isNegative, *digits, *scale;
  };

  Value *count(int value) { return getInt32(uint32_t(value)); }
  Value *least(Value *a, Value *b) {
    return CreateBinaryIntrinsic(Intrinsic::smin, a, b);
  }
  Value *greatest(Value *a, Value *b) {
    return CreateBinaryIntrinsic(Intrinsic::smax, a, b);
  }

  /// Takes a float apart, and appends to `isFinite` whether it is.
  ScaledDigits split(Value *real) {
    Value *all = CreateBitCast(real, bits);
    Value *size = CreateAnd(all, maxUIntN(width - 1));
    isFinite.push_back(CreateICmpULT(size, infinity));
    Value *above = CreateSub(
        greatest(CreateLShr(size, fraction), number(all, 1)), number(all, 1));
    return ScaledDigits{CreateIsNeg(all),
                        CreateZExt(CreateSub(size, CreateShl(above, fraction)),
                                   getIntNTy(2 * width)),
                        CreateAdd(CreateTrunc(above, getInt32Ty()),
                                  count(1 - bias - fraction))};
  }

  /// Puts the leading bit `room` places from the top.
  ScaledDigits normalize(ScaledDigits term, int room) {
    Value *digits = CreateZExt(term.digits, sum);
    Value *zeros = CreateBinaryIntrinsic(Intrinsic::ctlz, digits, getFalse());
    Value *shift = CreateSub(CreateTrunc(zeros, getInt32Ty()), count(room));
    return ScaledDigits{term.isNegative,
                        CreateShl(digits, CreateZExt(shift, sum)),
                        CreateSub(term.scale, shift)};
  }

  /// Shifts right, and sets the last bit if any bit that is lost was set.
  Value *shiftOut(Value *digits, Value *places) {
    places = CreateZExt(least(places, count(wide - 1)), sum);
    Value *kept = CreateLShr(digits, places);
    return CreateOr(
        kept, CreateZExt(CreateICmpNE(CreateShl(kept, places), digits), sum));
  }

  /// Returns the float nearest to `exact`, which is `total` normalized.
  Value *round(ScaledDigits exact, Value *total) {
    // Two bits are kept below the last, to round by.
    Value *exponent = CreateAdd(exact.scale, count(wide - 2 + bias));
    Value *stored = least(greatest(exponent, count(1)), count(2 * bias + 1));
    Value *guarded = CreateTrunc(
        shiftOut(exact.digits,
                 CreateAdd(greatest(CreateSub(stored, exponent), count(0)),
                           count(wide - 4 - fraction))),
        bits);
    Value *isOdd = CreateAnd(CreateLShr(guarded, 2), 1);
    Value *rounded =
        CreateLShr(CreateAdd(CreateAdd(guarded, isOdd), number(isOdd, 1)), 2);
    Value *high =
        CreateShl(CreateZExt(CreateSub(stored, count(1)), bits), fraction);
    Value *size = CreateBinaryIntrinsic(Intrinsic::umin,
                                        CreateAdd(high, rounded), infinity);
    size = CreateSelect(CreateIsNull(total), number(size, 0), size);
    Value *sign = CreateShl(CreateZExt(exact.isNegative, bits), width - 1);
    return CreateBitCast(CreateOr(size, sign), type);
  }

  Type *type;
  /// The bits of a float and of a sum.
  int width, wide;
  /// The bits of the fraction, and the bias of the exponent.
  int fraction, bias;
  Type *bits, *sum;
  Value *infinity;
  SmallVector<Value *> isFinite;
};
} // namespace

Function *berth::defineFmaBuiltin(StringRef name, Module &module) {
  return FmaWriter(name, module).write();
}
