// The conversions of 16-bit floats and of 128-bit integers, in plain integer
// and double arithmetic.

#include "CodeGen/Object/BuiltinWriter.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace berth;

namespace {
class ConversionWriter : public BuiltinWriter {
  using BuiltinWriter::BuiltinWriter;

  /// Returns the bits of a 16-bit float for those of a wider one. It rounds to
  /// the nearest, and ties to even.
  Value *narrow(Value *bits, const fltSemantics &from, const fltSemantics &to) {
    uint64_t width = APFloat::getSizeInBits(from);
    uint64_t fraction = APFloat::semanticsPrecision(from) - 1;
    uint64_t kept = APFloat::semanticsPrecision(to) - 1;
    uint64_t rebias =
        APFloat::semanticsMaxExponent(from) - APFloat::semanticsMaxExponent(to);
    uint64_t infinity = APFloat::getInf(to).bitcastToAPInt().getZExtValue();
    Value *one = number(bits, 1);
    Value *size = CreateAnd(bits, maxUIntN(width - 1));

    // Taking `lost` off the exponent leaves 1 there if the result is subnormal,
    // and that is the leading bit.
    Value *exponent =
        CreateBinaryIntrinsic(Intrinsic::umax, CreateLShr(size, fraction), one);
    Value *lost = CreateBinaryIntrinsic(
        Intrinsic::umin, CreateSub(exponent, one), number(bits, rebias));
    Value *exact = CreateSub(size, CreateShl(lost, fraction));
    Value *shift = CreateBinaryIntrinsic(
        Intrinsic::umin,
        CreateSub(number(bits, fraction - kept + rebias), lost),
        number(bits, width - 1));
    Value *belowHalf = CreateSub(CreateShl(one, CreateSub(shift, one)), one);
    Value *isOdd = CreateAnd(CreateLShr(exact, shift), one);
    Value *finite = CreateBinaryIntrinsic(
        Intrinsic::umin,
        CreateLShr(CreateAdd(exact, CreateAdd(belowHalf, isOdd)), shift),
        number(bits, infinity));

    Value *isNaN =
        CreateICmpUGT(size, getInt(APFloat::getInf(from).bitcastToAPInt()));
    Value *quiet =
        CreateOr(CreateAnd(CreateLShr(size, fraction - kept), maxUIntN(kept)),
                 infinity | uint64_t(1) << (kept - 1));
    Value *sign = CreateAnd(CreateLShr(bits, width - 16), 0x8000);
    return CreateTrunc(CreateOr(CreateSelect(isNaN, quiet, finite), sign),
                       getInt16Ty());
  }

  /// Returns the bits of a float for those of a half.
  Value *widen(Value *half) {
    Value *bits = CreateZExt(half, getInt32Ty());
    Value *size = CreateAnd(bits, 0x7FFF);
    // The leading bit of a subnormal moves to the exponent, and adds 1 there.
    Value *shift = CreateBinaryIntrinsic(
        Intrinsic::umax,
        CreateSub(CreateBinaryIntrinsic(Intrinsic::ctlz, size, getFalse()),
                  getInt32(8)),
        getInt32(13));
    Value *moved = CreateShl(size, shift);
    Value *result =
        CreateAdd(moved, CreateShl(CreateSub(getInt32(125), shift), 23));
    result = CreateSelect(CreateIsNull(size), size, result);
    result = CreateSelect(CreateICmpUGE(size, getInt32(0x7C00)),
                          CreateOr(moved, 0x7F800000), result);
    result = CreateSelect(CreateICmpUGT(size, getInt32(0x7C00)),
                          CreateOr(result, 0x00400000), result);
    return CreateOr(result, CreateShl(CreateAnd(bits, 0x8000), 16));
  }

  /// Converts a float to 128 bits, 64 at a time. Each part is exact as a
  /// double.
  Value *toInt128(Value *real, bool isSigned) {
    Type *wide = getInt128Ty(), *type = getDoubleTy();
    real = CreateFPExt(real, type);
    Value *size = CreateUnaryIntrinsic(Intrinsic::fabs, real);
    Value *high = CreateFPToUI(CreateFMul(size, ConstantFP::get(type, 0x1p-64)),
                               getInt64Ty());
    Value *low = CreateFPToUI(
        CreateFSub(size, CreateFMul(CreateUIToFP(high, type),
                                    ConstantFP::get(type, 0x1p64))),
        getInt64Ty());
    Value *whole =
        CreateOr(CreateShl(CreateZExt(high, wide), 64), CreateZExt(low, wide));
    if (!isSigned)
      return whole;
    return CreateSelect(CreateFCmpOLT(real, ConstantFP::getZero(type)),
                        CreateNeg(whole), whole);
  }

  /// Converts 128 bits to a float. It takes the leading 64 bits, the last of
  /// which stands for all the rest too, so that there is one rounding.
  Value *fromInt128(Value *whole, Type *type, bool isSigned) {
    Value *isNegative = isSigned ? CreateIsNeg(whole) : getFalse();
    Value *size = CreateSelect(isNegative, CreateNeg(whole), whole);
    Value *high = CreateTrunc(CreateLShr(size, 64), getInt64Ty());
    Value *shift = CreateSub(
        getInt64(64), CreateBinaryIntrinsic(Intrinsic::ctlz, high, getFalse()));
    Value *wideShift = CreateZExt(shift, size->getType());
    Value *leading = CreateLShr(size, wideShift);
    Value *isInexact = CreateICmpNE(CreateShl(leading, wideShift), size);
    Value *real = CreateUIToFP(CreateOr(CreateTrunc(leading, getInt64Ty()),
                                        CreateZExt(isInexact, getInt64Ty())),
                               type);
    const fltSemantics &semantics = type->getFltSemantics();
    Value *exponent =
        CreateAdd(shift, getInt64(APFloat::semanticsMaxExponent(semantics)));
    Value *scale = CreateShl(CreateTrunc(exponent, bitsOf(type)),
                             APFloat::semanticsPrecision(semantics) - 1);
    real = CreateFMul(real, CreateBitCast(scale, type));
    return CreateSelect(isNegative, CreateFNeg(real), real);
  }

  /// Converts between a half and a wide integer, for a CPU that computes with
  /// halves. Each finite half fits 32 bits, and any integer from 2^16 on
  /// becomes infinite.
  Value *convertHalf(Value *given, Type *to, bool isSigned) {
    if (to->isIntegerTy())
      return CreateSExt(CreateFPToSI(given, getInt32Ty()), to);
    given = CreateBinaryIntrinsic(isSigned ? Intrinsic::smin : Intrinsic::umin,
                                  given, number(given, 1 << 16));
    given = CreateBinaryIntrinsic(Intrinsic::smax, given,
                                  CreateNeg(number(given, 1 << 16)));
    return CreateSIToFP(CreateTrunc(given, getInt32Ty()), to);
  }

public:
  Function *write() {
    Type *f16 = getHalfTy(), *bf16 = getBFloatTy(), *f32 = getFloatTy(),
         *f64 = getDoubleTy(), *i64 = getInt64Ty(), *i128 = getInt128Ty();
    auto [from, to] = StringSwitch<std::pair<Type *, Type *>>(name)
                          .Cases({"__aeabi_h2f", "__extendhfsf2"}, {f16, f32})
                          .Cases({"__aeabi_f2h", "__truncsfhf2"}, {f32, f16})
                          .Cases({"__aeabi_d2h", "__truncdfhf2"}, {f64, f16})
                          .Case("__truncsfbf2", {f32, bf16})
                          .Case("__truncdfbf2", {f64, bf16})
                          .Cases({"__fixhfdi", "__fixunshfdi"}, {f16, i64})
                          .Cases({"__fixhfti", "__fixunshfti"}, {f16, i128})
                          .Cases({"__floatdihf", "__floatundihf"}, {i64, f16})
                          .Cases({"__floattihf", "__floatuntihf"}, {i128, f16})
                          .Cases({"__fixsfti", "__fixunssfti"}, {f32, i128})
                          .Cases({"__fixdfti", "__fixunsdfti"}, {f64, i128})
                          .Cases({"__floattisf", "__floatuntisf"}, {i128, f32})
                          .Cases({"__floattidf", "__floatuntidf"}, {i128, f64})
                          .Default({nullptr, nullptr});
    if (!from)
      return nullptr;
    // Arm's own routines take floats in integer registers, whatever the ABI.
    if (name.starts_with("__aeabi"))
      begin(bitsOf(to), bitsOf(from));
    else
      begin(to, from);
    Value *given = function->getArg(0);
    bool isSigned = !name.contains("un");
    Value *result = nullptr;
    if (to == f32 && from == f16)
      result = widen(CreateBitCast(given, bitsOf(from)));
    else if (from->isFloatingPointTy() && to->isFloatingPointTy())
      result = narrow(CreateBitCast(given, bitsOf(from)),
                      from->getFltSemantics(), to->getFltSemantics());
    else if (from == f16 || to == f16)
      result = convertHalf(given, to, isSigned);
    else
      result = to == i128 ? toInt128(given, isSigned)
                          : fromInt128(given, to, isSigned);
    CreateRet(CreateBitCast(result, function->getReturnType()));
    return function;
  }
};
} // namespace

Function *berth::defineConversionBuiltin(StringRef name, Module &module) {
  return ConversionWriter(name, module).write();
}
