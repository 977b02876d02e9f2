#include "Conversion/Tapes/Loops.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

void tape::lowerAffineNests(FunctionOpInterface function) {
  SmallVector<Operation *> nests;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<affine::AffineForOp, affine::AffineIfOp, affine::AffineParallelOp>(
            op))
      return WalkResult::advance();
    if (usesTapes(op))
      nests.push_back(op);
    return WalkResult::skip();
  });
  RewritePatternSet patterns(function.getContext());
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  ConversionTarget target(*function.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa_and_nonnull<affine::AffineDialect>(op->getDialect()) ||
           isa<affine::AffineDelinearizeIndexOp,
               affine::AffineLinearizeIndexOp>(op);
  });
  // A nest that cannot be converted counts as a loop with no known trip count.
  if (!nests.empty())
    (void)applyPartialConversion(nests, target, std::move(patterns));
}

/// Whether an iteration of `loop` has a tape that is not wholly its own.
static bool sharesTape(Operation *loop) {
  auto isShared = [&](Value value) {
    return containsTape(value.getType()) &&
           !(isDirect(value) && loop->isProperAncestor(value.getDefiningOp()));
  };
  auto visit = [&](Operation *op) {
    return llvm::any_of(op->getOperands(), isShared) ? WalkResult::interrupt()
                                                     : WalkResult::advance();
  };
  return loop->walk(visit).wasInterrupted();
}

void tape::serializeLoops(FunctionOpInterface function) {
  IRRewriter rewriter(function.getContext());
  function.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (auto generic = dyn_cast<linalg::GenericOp>(op);
        generic && generic.hasPureBufferSemantics() && usesTapes(op)) {
      if (succeeded(linalg::linalgOpToLoops(rewriter, generic)))
        op->erase();
    } else if (isa<scf::ParallelOp, scf::ForallOp>(op) &&
               !op->getNumResults() && sharesTape(op)) {
      emitRemark(op->getLoc())
          << "this loop runs in order, since its iterations share a tape";
      if (auto parallel = dyn_cast<scf::ParallelOp>(op))
        (void)scf::parallelForToNestedFors(rewriter, parallel);
      else
        (void)scf::forallToForLoop(rewriter, cast<scf::ForallOp>(op));
    }
  });
}
