// Workaround builtins-missing-from-libgcc: LLVM calls whatever its own
// compiler-rt or a libatomic has, and firmware is linked with libgcc.

#include "CodeGen/Object/Builtins.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace berth;

namespace {
class BuiltinWriter : IRBuilder<> {
public:
  BuiltinWriter(StringRef name, Module &module, const TargetMachine &machine)
      : IRBuilder<>(module.getContext()), name(name), module(module),
        machine(machine) {}

  Function *write() {
    if (StringRef operation = name; operation.consume_front("__atomic_"))
      writeAtomic(operation);
    else if (name == "fma" || name == "fmaf")
      writeFma(name == "fma" ? getDoubleTy() : getFloatTy());
    else if (name == "aligned_alloc")
      writePosixMemalign();
    else
      writeConversion();
    return function;
  }

private:
  void begin(Type *result, ArrayRef<Type *> parameters) {
    function = Function::Create(FunctionType::get(result, parameters, false),
                                Function::WeakAnyLinkage, name, module);
    SetInsertPoint(BasicBlock::Create(Context, "", function));
  }

  Value *number(Value *like, uint64_t value) {
    return ConstantInt::get(like->getType(), value);
  }
  Type *bitsOf(Type *type) { return getIntNTy(type->getScalarSizeInBits()); }

  /// From the bits of a wider float to those of a 16-bit one. It rounds to the
  /// nearest, and ties to even.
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

  /// From the bits of a half to those of a float.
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

  /// Each half is exact as a double.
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

  /// It converts the leading 64 bits, the last of which stands for all the rest
  /// too, so that there is one rounding.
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

  /// Only a CPU that computes with halves asks for this. Each finite one fits
  /// 32 bits, and any integer from 2^16 on becomes infinite.
  Value *convertHalf(Value *given, Type *to, bool isSigned) {
    if (to->isIntegerTy())
      return CreateSExt(CreateFPToSI(given, getInt32Ty()), to);
    given = CreateBinaryIntrinsic(isSigned ? Intrinsic::smin : Intrinsic::umin,
                                  given, number(given, 1 << 16));
    given = CreateBinaryIntrinsic(Intrinsic::smax, given,
                                  CreateNeg(number(given, 1 << 16)));
    return CreateSIToFP(CreateTrunc(given, getInt32Ty()), to);
  }

  void writeConversion() {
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
      return;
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
  }

  /// newlib's rounds twice. This one is local, and leaves the rest of the
  /// firmware its own. It adds in integers of four times the width, where the
  /// last bit stands for all that is shifted out.
  void writeFma(Type *type) {
    begin(type, {type, type, type});
    function->setLinkage(Function::InternalLinkage);
    const fltSemantics &semantics = type->getFltSemantics();
    int width = int(type->getScalarSizeInBits()), wide = 4 * width;
    int fraction = int(APFloat::semanticsPrecision(semantics)) - 1;
    int bias = APFloat::semanticsMaxExponent(semantics);
    Type *bits = bitsOf(type), *sum = getIntNTy(wide);
    Value *infinity = getInt(APFloat::getInf(semantics).bitcastToAPInt());
    auto count = [&](int value) { return getInt32(uint32_t(value)); };
    auto least = [&](Value *a, Value *b) {
      return CreateBinaryIntrinsic(Intrinsic::smin, a, b);
    };
    auto greatest = [&](Value *a, Value *b) {
      return CreateBinaryIntrinsic(Intrinsic::smax, a, b);
    };

    // It stands for `digits` times 2 to the `scale`.
    struct Term {
      Value *isNegative, *digits, *scale;
    };
    SmallVector<Value *> isFinite;
    auto split = [&](Value *real) {
      Value *all = CreateBitCast(real, bits);
      Value *size = CreateAnd(all, maxUIntN(width - 1));
      isFinite.push_back(CreateICmpULT(size, infinity));
      Value *above = CreateSub(
          greatest(CreateLShr(size, fraction), number(all, 1)), number(all, 1));
      return Term{CreateIsNeg(all),
                  CreateZExt(CreateSub(size, CreateShl(above, fraction)),
                             getIntNTy(2 * width)),
                  CreateAdd(CreateTrunc(above, getInt32Ty()),
                            count(1 - bias - fraction))};
    };
    // Puts the leading bit `room` places from the top.
    auto normalize = [&](Term term, int room) {
      Value *digits = CreateZExt(term.digits, sum);
      Value *zeros = CreateBinaryIntrinsic(Intrinsic::ctlz, digits, getFalse());
      Value *shift = CreateSub(CreateTrunc(zeros, getInt32Ty()), count(room));
      return Term{term.isNegative, CreateShl(digits, CreateZExt(shift, sum)),
                  CreateSub(term.scale, shift)};
    };
    auto shiftOut = [&](Value *digits, Value *places) {
      places = CreateZExt(least(places, count(wide - 1)), sum);
      Value *kept = CreateLShr(digits, places);
      return CreateOr(
          kept, CreateZExt(CreateICmpNE(CreateShl(kept, places), digits), sum));
    };

    Value *a = function->getArg(0), *b = function->getArg(1),
          *c = function->getArg(2);
    Term x = split(a), y = split(b), z = normalize(split(c), 3);
    Term product =
        normalize({CreateXor(x.isNegative, y.isNegative),
                   CreateMul(x.digits, y.digits), CreateAdd(x.scale, y.scale)},
                  3);
    Value *scale = greatest(product.scale, z.scale);
    auto signedDigits = [&](Term term) {
      Value *digits = shiftOut(term.digits, CreateSub(scale, term.scale));
      return CreateSelect(term.isNegative, CreateNeg(digits), digits);
    };
    Value *total = signedDigits(product);
    total = CreateAdd(total, signedDigits(z));
    Term exact = normalize(
        {CreateIsNeg(total),
         CreateBinaryIntrinsic(Intrinsic::abs, total, getFalse()), scale},
        1);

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
    Value *fused = CreateBitCast(CreateOr(size, sign), type);

    // A product that is 0, infinite or NaN needs no rounding.
    Value *isRounded =
        CreateAnd({isFinite[0], isFinite[1], CreateIsNotNull(product.digits)});
    CreateRet(CreateSelect(isRounded, CreateSelect(isFinite[2], fused, c),
                           CreateFAdd(CreateFMul(a, b), c)));
  }

  /// newlib's `aligned_alloc` calls it, and newlib lacks it.
  void writePosixMemalign() {
    name = "posix_memalign";
    if (module.getNamedValue(name))
      return;
    Type *size = getIntPtrTy(module.getDataLayout());
    begin(getInt32Ty(), {getPtrTy(), size, size});
    Value *block = CreateCall(
        module.getOrInsertFunction("memalign", getPtrTy(), size, size),
        {function->getArg(1), function->getArg(2)});
    CreateStore(block, function->getArg(0));
    constexpr uint32_t outOfMemory = 12;
    CreateRet(
        CreateSelect(CreateIsNull(block), getInt32(outOfMemory), getInt32(0)));
  }

  /// `operation` is such as `fetch_add_4`. With interrupts masked, it is atomic
  /// on one core.
  void writeAtomic(StringRef operation) {
    auto [verb, count] = operation.rsplit('_');
    std::optional<AtomicRMWInst::BinOp> change =
        StringSwitch<std::optional<AtomicRMWInst::BinOp>>(verb)
            .Cases({"exchange", "store"}, AtomicRMWInst::Xchg)
            .Case("fetch_add", AtomicRMWInst::Add)
            .Case("fetch_sub", AtomicRMWInst::Sub)
            .Case("fetch_and", AtomicRMWInst::And)
            .Case("fetch_nand", AtomicRMWInst::Nand)
            .Case("fetch_or", AtomicRMWInst::Or)
            .Case("fetch_xor", AtomicRMWInst::Xor)
            .Default(std::nullopt);
    bool compares = verb == "compare_exchange";
    bool isRiscV = machine.getTargetTriple().isRISCV();
    unsigned bytes = 0;
    if (count.getAsInteger(10, bytes) ||
        !(change || compares || verb == "load") ||
        !(isRiscV || machine.getMCSubtargetInfo()->checkFeatures("+mclass")))
      return;

    // The orderings, which come last, make no difference.
    Type *type = getIntNTy(8 * bytes), *pointer = getPtrTy();
    if (compares)
      begin(getInt1Ty(), {pointer, pointer, type});
    else if (change)
      begin(type, {pointer, type});
    else
      begin(type, pointer);
    function->addRetAttr(Attribute::ZExt);

    // On RISC-V these are `csrrci` and `csrs` of `mstatus`, spelled so that
    // they need no Zicsr.
    Type *word = getIntPtrTy(module.getDataLayout());
    Value *state = CreateCall(InlineAsm::get(
        FunctionType::get(word, false),
        isRiscV ? ".insn i 0x73, 7, $0, x8, 0x300" : "mrs $0, primask\ncpsid i",
        "=r,~{memory}", /*hasSideEffects=*/true));
    Value *address = function->getArg(0);
    Value *result = CreateLoad(type, address);
    if (compares) {
      Value *old = result, *expected = function->getArg(1);
      result = CreateICmpEQ(old, CreateLoad(type, expected));
      CreateStore(CreateSelect(result, function->getArg(2), old), address);
      CreateStore(old, expected);
    } else if (change) {
      CreateStore(
          buildAtomicRMWValue(*change, *this, result, function->getArg(1)),
          address);
    }
    CreateCall(InlineAsm::get(FunctionType::get(getVoidTy(), word, false),
                              isRiscV ? ".insn i 0x73, 2, x0, $0, 0x300"
                                      : "msr primask, $0",
                              "r,~{memory}", /*hasSideEffects=*/true),
               isRiscV ? CreateAnd(state, 8) : state);
    CreateRet(result);
  }

  StringRef name;
  Module &module;
  const TargetMachine &machine;
  Function *function = nullptr;
};
} // namespace

Function *berth::defineBuiltin(StringRef name, Module &module,
                               const TargetMachine &machine) {
  const Triple &triple = machine.getTargetTriple();
  if (!(triple.isARM() || triple.isThumb() || triple.isRISCV()) ||
      (name != "aligned_alloc" && module.getNamedValue(name)))
    return nullptr;
  return BuiltinWriter(name, module, machine).write();
}
