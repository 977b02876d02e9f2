#include "Conversion/Bufferize/Workarounds/Empties.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace berth;

void berth::replacePoison(ModuleOp module) {
  module.walk([](ub::PoisonOp op) {
    auto type = dyn_cast<RankedTensorType>(op.getType());
    if (!type)
      return;
    IRRewriter rewriter(op);
    SmallVector<Value> sizes;
    while (sizes.size() < type.getNumDynamicDims())
      sizes.push_back(arith::ConstantIndexOp::create(rewriter, op.getLoc(), 0));
    rewriter.replaceOpWithNewOp<tensor::EmptyOp>(op, type, sizes);
  });
}

static SmallVector<Value> dynamicSizesOf(tensor::CollapseShapeOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  SmallVector<Value> sizes;
  for (auto [i, group] : llvm::enumerate(op.getReassociationIndices())) {
    if (!op.getResultType().isDynamicDim(i))
      continue;
    Value size = arith::ConstantIndexOp::create(builder, 1);
    for (int64_t part : group)
      size = builder.createOrFold<arith::MulIOp>(
          size, builder.createOrFold<tensor::DimOp>(op.getSrc(), part));
    sizes.push_back(size);
  }
  return sizes;
}

void berth::replaceEmptyReshapes(ModuleOp module) {
  auto isOdd = [](RankedTensorType type) {
    return !type.hasStaticShape() && llvm::is_contained(type.getShape(), 0);
  };
  IRRewriter rewriter(module.getContext());
  module.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op);
        collapse && isOdd(collapse.getSrcType())) {
      rewriter.replaceOpWithNewOp<tensor::EmptyOp>(op, collapse.getResultType(),
                                                   dynamicSizesOf(collapse));
    } else if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op);
               expand && isOdd(expand.getResultType())) {
      SmallVector<Value> sizes;
      for (auto [i, size] : llvm::enumerate(expand.getMixedOutputShape()))
        if (expand.getResultType().isDynamicDim(i))
          sizes.push_back(
              getValueOrCreateConstantIndexOp(rewriter, op->getLoc(), size));
      rewriter.replaceOpWithNewOp<tensor::EmptyOp>(op, expand.getResultType(),
                                                   sizes);
    }
  });
}
