#include "Run/Jit/Instruments.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace berth;

/// The number that `type`, or an array of that type, is made of.
static std::optional<ArrayElement> elementOf(Type *type) {
  while (type->isArrayTy())
    type = type->getArrayElementType();
  int64_t bytes = type->getScalarSizeInBits() / 8;
  if (type->isIntegerTy(1))
    return ArrayElement{ElementKind::Bool, 1};
  if (type->isIntegerTy(8 * bytes) && is_contained({1, 2, 4, 8}, bytes))
    return ArrayElement{ElementKind::Signed, bytes};
  if (type->isFloatingPointTy() && bytes <= 8)
    return ArrayElement{
        type->isBFloatTy() ? ElementKind::BFloat : ElementKind::Float, bytes};
  return std::nullopt;
}

std::vector<MutableGlobal>
berth::exportMutableGlobals(Translation &translation) {
  DenseSet<StringRef> weights;
  for (const Weight &weight : translation.weights)
    weights.insert(weight.name);
  std::vector<MutableGlobal> globals;
  for (GlobalVariable &global : translation.module->globals()) {
    if (global.isConstant() || global.isThreadLocal() ||
        global.hasAppendingLinkage() ||
        (global.isDeclaration() && !weights.contains(global.getName())))
      continue;
    global.setLinkage(GlobalValue::ExternalLinkage);
    global.setVisibility(GlobalValue::DefaultVisibility);
    Type *type = global.getValueType();
    globals.push_back({global.getName().str(),
                       global.getDataLayout().getTypeAllocSize(type),
                       elementOf(type)});
  }
  return globals;
}

bool berth::mayGetForeignBlocks(const Translation &translation) {
  auto mayHoldAddress = [](Type *type) {
    return type->isPointerTy() || type->isStructTy();
  };
  return any_of(*translation.module, [&](const Function &function) {
    return function.isDeclaration() && !function.isIntrinsic() &&
           !translation.policyFunctions.contains(function.getName().str()) &&
           !is_contained({"malloc", "calloc", "realloc", "aligned_alloc",
                          "posix_memalign", "free", "write", "memrefCopy"},
                         function.getName()) &&
           any_of(function.getFunctionType()->subtypes(), mayHoldAddress);
  });
}

bool berth::hasFastMath(const Module &module) {
  return any_of(module, [](const Function &function) {
    return any_of(instructions(function), [](const Instruction &op) {
      return isa<FPMathOperator>(op) && op.getFastMathFlags().any();
    });
  });
}

void berth::dropFastMath(Module &module) {
  for (Function &function : module)
    for (Instruction &op : instructions(function))
      if (isa<FPMathOperator>(op))
        op.copyFastMathFlags(FastMathFlags());
}

void berth::fillStackBuffers(Module &module, uint8_t byte) {
  for (Function &function : make_early_inc_range(module))
    for (Instruction &op : instructions(function)) {
      auto *slot = dyn_cast<AllocaInst>(&op);
      if (!slot)
        continue;
      IRBuilder<> builder(slot->getNextNode());
      Type *size = builder.getInt64Ty();
      Value *element = builder.CreateTypeSize(
          size, op.getDataLayout().getTypeAllocSize(slot->getAllocatedType()));
      builder.CreateMemSet(
          slot, builder.getInt8(byte),
          builder.CreateMul(
              element, builder.CreateZExtOrTrunc(slot->getArraySize(), size)),
          slot->getAlign());
    }
}
