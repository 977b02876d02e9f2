#include "Conversion/Tapes/StoredTypes.h"

#include "Analysis/Sizes/ByteSize.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

void tape::replaceTapeTypes(ModuleOp module,
                            function_ref<Type(TapeType)> valueTypeFor) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](TapeType type) -> Type {
    return TapeType::get(type.getContext(), valueTypeFor(type));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

/// What a tape holds for a value of `type`.
static Type storedTypeOf(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return MemRefType::get(tensor.getShape(), tensor.getElementType());
  return isa<LLVM::LLVMPointerType>(type)
             ? IntegerType::get(type.getContext(), 64)
             : type;
}

static void convertPush(Operation *push) {
  ImplicitLocOpBuilder builder(push->getLoc(), push);
  Value value = push->getOperand(1);
  Type stored = storedTypeOf(value.getType());
  if (auto tensor = dyn_cast<RankedTensorType>(value.getType())) {
    // A tensor is a value, so the tape gets a copy, to which a pop may write.
    Value copy = bufferization::AllocTensorOp::create(builder, tensor,
                                                      ValueRange(), value);
    push->setOperand(1,
                     bufferization::ToBufferOp::create(builder, stored, copy));
  } else if (stored != value.getType()) {
    push->setOperand(1, LLVM::PtrToIntOp::create(builder, stored, value));
  }
}

static void convertPop(Operation *pop) {
  Value value = pop->getResult(0);
  Type type = value.getType(), stored = storedTypeOf(type);
  if (type == stored)
    return;
  ImplicitLocOpBuilder builder(pop->getLoc(), pop->getNextNode());
  Value converted;
  if (isa<RankedTensorType>(type))
    converted = bufferization::ToTensorOp::create(
        builder, type, value, /*restrict=*/true, /*writable=*/true);
  else
    converted = LLVM::IntToPtrOp::create(builder, type, value);
  value.replaceAllUsesExcept(converted, converted.getDefiningOp());
  value.setType(stored);
}

LogicalResult tape::convertToStoredTypes(ModuleOp module) {
  auto convert = [](Operation *op) -> WalkResult {
    if (!isa<PushOp, PopOp>(op))
      return success();
    Type type = valueTypeOf(op->getOperand(0));
    if (!isa<TapeType>(type) &&
        (isa<UnrankedMemRefType>(type) ||
         !elementLayout(storedTypeOf(type), DataLayout::closest(op))))
      return emitError(op->getLoc())
             << "a tape cannot hold " << type
             << "; lower it to numbers, pointers, or ranked tensors or memrefs";
    if (isa<PushOp>(op))
      convertPush(op);
    else
      convertPop(op);
    return success();
  };
  if (module.walk(convert).wasInterrupted())
    return failure();
  replaceTapeTypes(
      module, [](TapeType type) { return storedTypeOf(type.getValueType()); });
  return success();
}
