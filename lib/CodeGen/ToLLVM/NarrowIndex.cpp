#include "CodeGen/ToLLVM/NarrowIndex.h"

#include "CodeGen/Narrow.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;

void berth::unrollTransfers(ModuleOp module) {
  SmallVector<Operation *> transfers;
  module.walk([&](VectorTransferOpInterface op) { transfers.push_back(op); });
  RewritePatternSet patterns(module.getContext());
  vector::populateVectorTransferPermutationMapLoweringPatterns(patterns,
                                                               /*benefit=*/2);
  populateVectorToSCFConversionPatterns(
      patterns, VectorTransferToSCFOptions().enableFullUnroll());
  if (!transfers.empty())
    (void)applyOpPatternsGreedily(
        transfers, std::move(patterns),
        GreedyRewriteConfig().setStrictness(
            GreedyRewriteStrictness::ExistingAndNewOps));
}

/// Does what `convert-vector-to-llvm` does before it converts: leaves only the
/// vector ops that have a counterpart in LLVM.
static void simplifyVectors(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa_and_nonnull<vector::VectorDialect>(op->getDialect()))
      ops.push_back(op);
    if (isa<vector::PrintOp>(op) && op->getNumOperands() &&
        op->getOperand(0).getType().isIndex()) {
      ImplicitLocOpBuilder builder(op->getLoc(), op);
      op->setOperand(0, arith::IndexCastOp::create(
                            builder, builder.getI64Type(), op->getOperand(0)));
    }
  });
  using namespace vector;
  RewritePatternSet patterns(module.getContext());
  for (auto add : {populateVectorBroadcastLoweringPatterns,
                   populateVectorGatherLoweringPatterns,
                   populateVectorMaskOpLoweringPatterns,
                   populateVectorShapeCastLoweringPatterns,
                   populateVectorStepLoweringPatterns,
                   populateVectorInsertExtractStridedSliceTransforms,
                   populateVectorFromElementsUnrollPatterns,
                   populateVectorToElementsUnrollPatterns})
    add(patterns, /*benefit=*/1);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/true);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
  if (!ops.empty())
    (void)applyOpPatternsGreedily(ops, std::move(patterns));
}

LogicalResult berth::convertNarrow(ModuleOp module) {
  if (failed(checkFits32Bits(module)))
    return failure();
  simplifyVectors(module);
  LowerToLLVMOptions options(module.getContext());
  options.dataLayout = *llvmDataLayoutOf(module);
  options.overrideIndexBitwidth(32);
  LLVMTypeConverter converter(module.getContext(), options);
  LLVMConversionTarget target(*module.getContext());
  RewritePatternSet patterns(module.getContext());
  // Some patterns make ops of a dialect that the module does not yet use.
  for (Dialect *dialect : module.getContext()->getLoadedDialects())
    if (auto *conversions = dyn_cast<ConvertToLLVMPatternInterface>(dialect))
      conversions->populateConvertToLLVMConversionPatterns(target, converter,
                                                           patterns);
  return applyPartialConversion(module, target, std::move(patterns));
}
