#include "Transforms/Boundary/StoredLayout.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/Error.h"

using namespace mlir;
using namespace berth;

/// The LLVM data layout of the nearest module around `op` that has one.
static llvm::DataLayout targetLayout(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto text = op->getAttrOfType<StringAttr>(
            LLVM::LLVMDialect::getDataLayoutAttrName()))
      if (auto layout = llvm::expectedToOptional(llvm::DataLayout::parse(text)))
        return *layout;
  // Without a target, assume the layout of any 64-bit machine.
  return llvm::DataLayout("i64:64-i128:128-f80:128");
}

std::optional<ElementLayout> berth::storedLayout(Type element,
                                                 Operation *user) {
  DataLayout own = DataLayout::closest(user);
  if (!elementLayout(element, own))
    return std::nullopt;
  llvm::DataLayout layout = targetLayout(user);
  LowerToLLVMOptions options(user->getContext(), own);
  if (layout.getPointerSizeInBits() < options.getIndexBitwidth())
    options.overrideIndexBitwidth(layout.getPointerSizeInBits());
  Type lowered =
      LLVMTypeConverter(user->getContext(), options).convertType(element);
  if (!lowered)
    return std::nullopt;
  llvm::LLVMContext context;
  llvm::Type *type =
      LLVM::TypeToLLVMIRTranslator(context).translateType(lowered);
  return ElementLayout{int64_t(layout.getTypeAllocSize(type).getFixedValue()),
                       int64_t(layout.getABITypeAlign(type).value())};
}
