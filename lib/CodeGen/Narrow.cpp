#include "CodeGen/Narrow.h"

#include "Analysis/Sizes/ByteSize.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/Error.h"

using namespace mlir;
using namespace berth;

std::optional<llvm::DataLayout> berth::llvmDataLayoutOf(ModuleOp module) {
  auto text = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getDataLayoutAttrName());
  return text ? llvm::expectedToOptional(llvm::DataLayout::parse(text))
              : std::nullopt;
}

bool berth::has32BitPointers(ModuleOp module) {
  std::optional<llvm::DataLayout> layout = llvmDataLayoutOf(module);
  return layout && layout->getPointerSizeInBits() == 32;
}

/// Fails if `op` makes or takes a buffer that 32 bits cannot address.
static LogicalResult checkBufferSizes(Operation *op, const DataLayout &layout) {
  SmallVector<Type> types(op->getResultTypes());
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    llvm::append_range(types, function.getArgumentTypes());
  for (Type type : types)
    if (staticBytes(type, layout).value_or(0) > INT32_MAX)
      return emitError(op->getLoc())
             << type << " passes the limit of a 32-bit target, 2^31 - 1 bytes";
  return success();
}

/// Returns the numbers of type `index` in a global, or in a constant that is
/// used.
static SmallVector<APInt> indexConstantsOf(Operation *op) {
  Attribute value;
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    value = global.getInitialValueAttr();
  else if (!op->use_empty())
    matchPattern(op, m_Constant(&value));
  if (auto one = dyn_cast_if_present<IntegerAttr>(value);
      one && one.getType().isIndex())
    return {one.getValue()};
  auto many = dyn_cast_if_present<DenseIntElementsAttr>(value);
  if (!many || !many.getElementType().isIndex())
    return {};
  return {many.begin(), many.isSplat() ? std::next(many.begin()) : many.end()};
}

LogicalResult berth::checkFits32Bits(ModuleOp module) {
  DataLayout layout(module);
  auto checkSizes = [&](Operation *op) -> WalkResult {
    return checkBufferSizes(op, layout);
  };
  auto checkConstants = [](Operation *op) -> WalkResult {
    for (const APInt &number : indexConstantsOf(op))
      if (!number.isSignedIntN(32))
        return emitError(op->getLoc()) << "the index " << number.getSExtValue()
                                       << " does not fit a 32-bit target";
    return success();
  };
  return failure(module.walk(checkSizes).wasInterrupted() ||
                 module.walk(checkConstants).wasInterrupted());
}
