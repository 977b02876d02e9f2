// Workaround c23-math-calls: LLVM assumes a C23 library on every target, and
// for 32-bit Arm it crashes on the maximum of two doubles.

#include "CodeGen/Object/C23Math.h"

#include "llvm/CodeGen/AtomicExpandUtils.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace berth;

/// Writes the maximum or the minimum as comparisons. A NaN wins, and -0 is less
/// than +0.
static Value *writeExtreme(IRBuilderBase &builder, Value *a, Value *b,
                           bool isMaximum) {
  Type *type = a->getType();
  Type *bits =
      type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()));
  Value *isNegative = builder.CreateIsNeg(builder.CreateBitCast(a, bits));
  Value *winsTie = builder.CreateLogicalAnd(
      builder.CreateFCmpOEQ(a, b),
      isMaximum ? builder.CreateNot(isNegative) : isNegative);
  Value *wins =
      isMaximum ? builder.CreateFCmpOGT(a, b) : builder.CreateFCmpOLT(a, b);
  return builder.CreateSelect(
      builder.CreateOr({wins, winsTie, builder.CreateFCmpUNO(a, a)}), a, b);
}

static Value *writeExtremeOfLanes(IRBuilderBase &builder, Value *vector,
                                  bool isMaximum) {
  Value *result = builder.CreateExtractElement(vector, uint64_t(0));
  unsigned lanes = cast<FixedVectorType>(vector->getType())->getNumElements();
  for (unsigned lane = 1; lane < lanes; ++lane)
    result = writeExtreme(
        builder, result, builder.CreateExtractElement(vector, lane), isMaximum);
  return result;
}

/// Writes a `cmpxchg` of floats as one of their bits, for
/// `expandAtomicRMWToCmpXchg`.
static void writeExchange(IRBuilderBase &builder, Value *address, Value *old,
                          Value *desired, Align alignment, AtomicOrdering order,
                          SyncScope::ID scope, Value *&isDone, Value *&found,
                          Instruction *) {
  Type *bits = builder.getIntNTy(old->getType()->getPrimitiveSizeInBits());
  Value *pair = builder.CreateAtomicCmpXchg(
      address, builder.CreateBitCast(old, bits),
      builder.CreateBitCast(desired, bits), alignment, order,
      AtomicCmpXchgInst::getStrongestFailureOrdering(order), scope);
  isDone = builder.CreateExtractValue(pair, 1);
  found = builder.CreateBitCast(builder.CreateExtractValue(pair, 0),
                                old->getType());
}

static void replaceC23Calls(Function &function, const TargetLowering &cpu) {
  auto has = [&](unsigned opcode, Type *type) {
    return cpu.isOperationLegalOrCustom(opcode,
                                        EVT::getEVT(type->getScalarType()));
  };
  // With floats in hardware, LLVM writes the comparisons by itself.
  auto hasExtremes = [&](Type *type) {
    return has(ISD::FMAXIMUM, type) ||
           (type->getScalarType()->isFloatTy() && has(ISD::FADD, type));
  };

  for (Instruction *op : to_vector(make_pointer_range(instructions(function))))
    if (auto *atomic = dyn_cast<AtomicRMWInst>(op);
        atomic &&
        is_contained({AtomicRMWInst::FMaximum, AtomicRMWInst::FMinimum},
                     atomic->getOperation()) &&
        !hasExtremes(atomic->getType()))
      expandAtomicRMWToCmpXchg(atomic, writeExchange);

  for (Instruction &op : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<IntrinsicInst>(&op);
    if (!call || !call->getType()->isFPOrFPVectorTy())
      continue;
    IRBuilder<> builder(call);
    Value *replacement = nullptr;
    switch (Intrinsic::ID id = call->getIntrinsicID()) {
    case Intrinsic::roundeven:
      // LLVM takes the rounding mode to be the default one throughout.
      if (!has(ISD::FROUNDEVEN, call->getType()))
        replacement = builder.CreateUnaryIntrinsic(Intrinsic::rint,
                                                   call->getOperand(0), call);
      break;
    case Intrinsic::maximum:
    case Intrinsic::minimum:
      if (!hasExtremes(call->getType()))
        replacement =
            writeExtreme(builder, call->getOperand(0), call->getOperand(1),
                         id == Intrinsic::maximum);
      break;
    case Intrinsic::vector_reduce_fmaximum:
    case Intrinsic::vector_reduce_fminimum:
      if (!hasExtremes(call->getType()) &&
          isa<FixedVectorType>(call->getOperand(0)->getType()))
        replacement =
            writeExtremeOfLanes(builder, call->getOperand(0),
                                id == Intrinsic::vector_reduce_fmaximum);
      break;
    default:
      break;
    }
    if (replacement) {
      call->replaceAllUsesWith(replacement);
      call->eraseFromParent();
    }
  }
}

void berth::avoidC23Math(Module &module, const TargetMachine &machine) {
  for (Function &function : module)
    if (!function.isDeclaration())
      replaceC23Calls(function,
                      *machine.getSubtargetImpl(function)->getTargetLowering());
}
