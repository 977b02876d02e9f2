#include "Conversion/Bufferize/Workarounds/Transfers.h"

#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;

/// Whether MLIR's data layout may give `element` another size than LLVM does.
static bool hasOddSize(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return hasOddSize(complex.getElementType());
  return element.isIntOrFloat() && !llvm::isPowerOf2_64(llvm::divideCeil(
                                       element.getIntOrFloatBitWidth(), 8));
}

void berth::expandOddCopies(ModuleOp module) {
  module.walk([](memref::CopyOp copy) {
    auto from = dyn_cast<MemRefType>(copy.getSource().getType());
    auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
    if (!from || !to ||
        (from.getLayout().isIdentity() && to.getLayout().isIdentity()) ||
        !hasOddSize(from.getElementType()))
      return;
    OpBuilder builder(copy);
    linalg::makeMemRefCopyOp(builder, copy.getLoc(), copy.getSource(),
                             copy.getTarget());
    copy.erase();
  });
}

void berth::unstageVectorTransfers(ModuleOp module) {
  constexpr int64_t maxUnrolledRows = 64;
  SmallVector<Operation *> few, many;
  module.walk([&](VectorTransferOpInterface op) {
    VectorType type = op.getVectorType();
    if (type.getRank() > 1 && !type.isScalable() &&
        isa<MemRefType>(op.getShapedType()) &&
        op->getParentOfType<LoopLikeOpInterface>() &&
        !isa<vector::MaskOp>(op->getParentOp()))
      (type.getNumElements() / type.getShape().back() <= maxUnrolledRows ? few
                                                                         : many)
          .push_back(op);
  });
  for (auto [ops, unroll] : {std::pair(&few, true), std::pair(&many, false)}) {
    if (ops->empty())
      continue;
    RewritePatternSet patterns(module.getContext());
    vector::populateVectorTransferPermutationMapLoweringPatterns(patterns,
                                                                 /*benefit=*/2);
    populateVectorToSCFConversionPatterns(
        patterns, VectorTransferToSCFOptions().enableFullUnroll(unroll));
    (void)applyOpPatternsGreedily(
        *ops, std::move(patterns),
        GreedyRewriteConfig().setStrictness(
            GreedyRewriteStrictness::ExistingAndNewOps));
  }
}
