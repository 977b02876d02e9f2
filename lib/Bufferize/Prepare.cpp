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

/// Upstream's analysis takes time cubic in the number of ops that write to one
/// tensor: two minutes for 1,000. Up to a point, sharing is worth keeping,
/// since it lets an elementwise op work in place.
static void limitSharing(ModuleOp module) {
  constexpr size_t maxSharers = 128, sharersOfPart = 16;
  llvm::MapVector<Operation *, SmallVector<OpOperand *>> sharers;
  module.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (auto empty = use.get().getDefiningOp<tensor::EmptyOp>())
        sharers[empty].push_back(&use);
  });
  for (auto &[empty, uses] : sharers) {
    if (uses.size() <= maxSharers)
      continue;
    OpBuilder builder(empty);
    Operation *part = empty;
    for (auto [index, use] : llvm::enumerate(uses)) {
      if (index && index % sharersOfPart == 0)
        part = builder.clone(*empty);
      use->set(part->getResult(0));
    }
  }
}

void berth::prepareTensors(ModuleOp module) {
  decompose(module);
  limitSharing(module);
}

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
