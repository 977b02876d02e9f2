#include "Bufferize/Prepare.h"

#include "Bufferize/Calls.h"
#include "Bufferize/Copies.h"
#include "Bufferize/Exits.h"
#include "Bufferize/Loops.h"
#include "Bufferize/Packs.h"
#include "Bufferize/Values.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

/// What cannot be taken apart stays, and is reported as not bufferizable.
static void decompose(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<linalg::SoftmaxOp, linalg::PackOp, linalg::UnPackOp>(op) &&
        op->getNumResults())
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    rewriter.setInsertionPoint(op);
    if (auto pack = dyn_cast<linalg::PackOp>(op)) {
      expandPack(pack);
    } else if (auto unpack = dyn_cast<linalg::UnPackOp>(op)) {
      expandUnPack(unpack);
    } else if (auto parts =
                   cast<linalg::SoftmaxOp>(op).decomposeOperation(rewriter);
               succeeded(parts)) {
      rewriter.replaceOp(op, *parts);
    }
  }
}

/// Upstream takes a load for a view of the global, which a later store then
/// changes, and takes a store not to read its operand.
static void isolateGlobals(ModuleOp module) {
  SymbolTableCollection symbols;
  module.walk([&](Operation *op) {
    OpBuilder builder(op);
    if (isa<ml_program::GlobalStoreOp>(op) &&
        isa<RankedTensorType>(op->getOperand(0).getType()))
      op->setOperand(0, copyOfTensor(builder, op->getOperand(0)));
    auto load = dyn_cast<ml_program::GlobalLoadOp>(op);
    auto global = load ? load.getGlobalOp(symbols) : nullptr;
    if (!global || !global.getIsMutable() ||
        !isa<RankedTensorType>(load.getType()))
      return;
    giveUsersCopy(load);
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

/// Where a size of 0 meets a dynamic one, upstream infers a type that it then
/// refuses, or divides by it. Such a tensor has no elements to keep.
static void replaceEmptyReshapes(ModuleOp module) {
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

void berth::prepareTensors(ModuleOp module) {
  decompose(module);
  replaceEmptyReshapes(module);
  guardPartialWrites(module);
  guardUnranked(module);
  guardSharedOutputs(module);
  bufferizeFunctionValues(module);
  isolateGlobals(module);
  normalizeExits(module);
  guardLoops(module);
}
