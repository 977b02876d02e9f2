#include "Conversion/Bufferize/Workarounds/DeadCode.h"

#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;

static bool isIdleAndUnsigned(scf::ForOp loop) {
  APInt first, end;
  return loop.getUnsignedCmp() &&
         matchPattern(loop.getLowerBound(), m_ConstantInt(&first)) &&
         matchPattern(loop.getUpperBound(), m_ConstantInt(&end)) &&
         end.ule(first);
}

void berth::eraseDeadCode(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  // Workaround unreachable-block: upstream leaves the tensors in such a block.
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());
  // Workaround idle-affine-loop: upstream folds a bound within it to nothing.
  module.walk([&](affine::AffineForOp loop) {
    if (affine::getConstantTripCount(loop) == 0)
      rewriter.replaceOp(loop, loop.getInits());
  });
  // Workaround idle-unsigned-loop: upstream compares the bounds as signed, and
  // may then drop what the loop carries in.
  module.walk([&](scf::ForOp loop) {
    if (isIdleAndUnsigned(loop))
      rewriter.replaceOp(loop, loop.getInitArgs());
  });
}
