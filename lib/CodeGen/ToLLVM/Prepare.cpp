#include "CodeGen/ToLLVM/Prepare.h"

#include "Builders/MemRefTypes.h"
#include "CodeGen/ToLLVM/Workarounds/Workarounds.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

static void expandStridedCopy(memref::CopyOp copy) {
  auto from = dyn_cast<MemRefType>(copy.getSource().getType());
  auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
  if (!from || !to || (isContiguous(from) && isContiguous(to)))
    return;
  OpBuilder builder(copy);
  linalg::makeMemRefCopyOp(builder, copy.getLoc(), copy.getSource(),
                           copy.getTarget());
  copy.erase();
}

static void setLinkage(func::FuncOp function) {
  if (function.isExternal())
    return;
  MLIRContext *context = function.getContext();
  StringRef wrapper = LLVM::LLVMDialect::getEmitCWrapperAttrName();
  if (function.isPublic())
    function->setAttr(wrapper, UnitAttr::get(context));
  else if (!function->hasAttr(wrapper) && !function->hasAttr("llvm.linkage"))
    function->setAttr("llvm.linkage",
                      LLVM::LinkageAttr::get(context, LLVM::Linkage::Internal));
}

LogicalResult berth::prepareForLLVM(ModuleOp module) {
  if (failed(flattenModules(module)) || failed(prepareMemRefs(module)))
    return failure();
  prepareControlFlow(module);
  prepareArithmetic(module);
  module.walk(expandStridedCopy);
  module.walk(setLinkage);
  return success();
}
