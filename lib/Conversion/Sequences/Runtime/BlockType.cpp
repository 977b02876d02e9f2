#include "Conversion/Sequences/Runtime/BlockType.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

MemRefType sequence::blockType(MLIRContext *context) {
  return MemRefType::get({ShapedType::kDynamic}, IntegerType::get(context, 8));
}

LogicalResult
sequence::retypeAsBlocks(ModuleOp module,
                         function_ref<bool(Operation *)> isContainerOp,
                         function_ref<bool(Type)> isContainerType) {
  auto refuseIfLeft = [&](Operation *op) -> WalkResult {
    if (!isContainerOp(op))
      return success();
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' can only be lowered in a function of a 'builtin.module'";
  };
  if (module.walk(refuseIfLeft).wasInterrupted())
    return failure();

  // An external function that is passed as a value cannot return a block, so
  // such a call stays within the module.
  module.walk([&](func::CallIndirectOp call) {
    if (llvm::any_of(call.getResultTypes(), isContainerType))
      marks::internal.set(call);
  });
  Type block = blockType(module.getContext());
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Type type) {
    return isContainerType(type) ? std::optional(block) : std::nullopt;
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  return success();
}
