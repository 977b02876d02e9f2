#include "Bufferize/Prepare.h"

#include "Bufferize/Duplicate.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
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
      (void)linalg::lowerPack(rewriter, pack);
    } else if (auto unpack = dyn_cast<linalg::UnPackOp>(op)) {
      (void)linalg::lowerUnPack(rewriter, unpack);
    } else if (auto parts =
                   cast<linalg::SoftmaxOp>(op).decomposeOperation(rewriter);
               succeeded(parts)) {
      rewriter.replaceOp(op, *parts);
    }
  }
}

void berth::prepareTensors(ModuleOp module) { decompose(module); }

void berth::expandClones(ModuleOp module, const Policy &policy) {
  module.walk([&](bufferization::CloneOp clone) {
    OpBuilder builder(clone);
    if (Value copy =
            duplicate(builder, clone.getLoc(), clone.getInput(), policy)) {
      if (copy.getType() != clone.getType())
        copy = memref::CastOp::create(builder, clone.getLoc(), clone.getType(),
                                      copy);
      clone.replaceAllUsesWith(copy);
      clone.erase();
    }
  });
}
