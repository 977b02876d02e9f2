#include "Conversion/Bufferize/Workarounds/PartialWrites.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;

static bool writesAll(linalg::LinalgOp op, OpOperand &init) {
  AffineMap map = op.getMatchingIndexingMap(&init);
  if (map.isPermutation())
    return true;
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return false;
  for (auto [index, size] : llvm::zip(map.getResults(), op.getShape(&init)))
    if (index == 0 && size != 1)
      return false;
  for (auto [loop, trips] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!map.isFunctionOfDim(loop) && trips < 1)
      return false;
  return true;
}

static bool writesAll(vector::TransferWriteOp op) {
  ShapedType type = op.getShapedType();
  if (op.getMask() || !type.hasStaticShape() ||
      !llvm::all_of(op.getIndices(), isZeroInteger))
    return false;
  SmallVector<int64_t> written(type.getRank(), 1);
  for (auto [index, lanes] : llvm::zip(op.getPermutationMap().getResults(),
                                       op.getVectorType().getShape()))
    if (auto dimension = dyn_cast<AffineDimExpr>(index))
      written[dimension.getPosition()] = lanes;
  return llvm::all_of_zip(written, type.getShape(), std::greater_equal<>());
}

/// Workaround masked-write: upstream refuses a write within a `vector.mask` if
/// it needs a copy. One with the mask as an operand may have one.
static void unwrapMaskedWrites(ModuleOp module) {
  SmallVector<Operation *> masks;
  module.walk([&](vector::MaskOp op) {
    if (llvm::any_of(op.getResultTypes(), llvm::IsaPred<TensorType>))
      masks.push_back(op);
  });
  if (masks.empty())
    return;
  RewritePatternSet patterns(module.getContext());
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  (void)applyOpPatternsGreedily(masks, std::move(patterns),
                                GreedyRewriteConfig().setStrictness(
                                    GreedyRewriteStrictness::ExistingOps));
}

void berth::guardPartialWrites(ModuleOp module) {
  unwrapMaskedWrites(module);
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  auto guard = [&](OpOperand &init, function_ref<bool()> isWhole) {
    if (!isa<RankedTensorType>(init.get().getType()) ||
        init.get().getDefiningOp<tensor::EmptyOp>() ||
        state.bufferizesToMemoryRead(init) || isWhole())
      return;
    OpBuilder builder(init.getOwner());
    init.set(copyOfTensor(builder, init.get()));
  };
  module.walk([&](Operation *op) {
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      for (OpOperand &init : structured.getDpsInitsMutable())
        guard(init, [&] { return writesAll(structured, init); });
    else if (auto write = dyn_cast<vector::TransferWriteOp>(op))
      guard(write.getBaseMutable(), [&] { return writesAll(write); });
  });
}
