#include "CodeGen/Narrow.h"

#include "Analysis/Sizes/ByteSize.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/Error.h"

using namespace mlir;
using namespace berth;

static std::optional<llvm::DataLayout> layoutOf(ModuleOp module) {
  auto text = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getDataLayoutAttrName());
  return text ? llvm::expectedToOptional(llvm::DataLayout::parse(text))
              : std::nullopt;
}

bool berth::isNarrow(ModuleOp module) {
  std::optional<llvm::DataLayout> layout = layoutOf(module);
  return layout && layout->getPointerSizeInBits() == 32;
}

LogicalResult berth::checkNarrow(ModuleOp module) {
  DataLayout layout(module);
  auto check = [&](Type type, Location location) -> LogicalResult {
    if (staticBytes(type, layout).value_or(0) <= INT32_MAX)
      return success();
    return emitError(location)
           << type << " passes the limit of a 32-bit target, 2^31 - 1 bytes";
  };
  auto checkTypes = [&](Operation *op) -> WalkResult {
    SmallVector<Type> types(op->getResultTypes());
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      llvm::append_range(types, function.getArgumentTypes());
    for (Type type : types)
      if (failed(check(type, op->getLoc())))
        return failure();
    return success();
  };
  auto checkConstant = [](Operation *op) -> WalkResult {
    Attribute value;
    if (auto global = dyn_cast<memref::GlobalOp>(op))
      value = global.getInitialValueAttr();
    else if (!op->use_empty())
      matchPattern(op, m_Constant(&value));
    SmallVector<APInt> numbers;
    if (auto one = dyn_cast_if_present<IntegerAttr>(value);
        one && one.getType().isIndex())
      numbers.push_back(one.getValue());
    if (auto many = dyn_cast_if_present<DenseIntElementsAttr>(value);
        many && many.getElementType().isIndex())
      numbers.append(many.begin(),
                     many.isSplat() ? std::next(many.begin()) : many.end());
    for (const APInt &number : numbers)
      if (!number.isSignedIntN(32))
        return emitError(op->getLoc()) << "the index " << number.getSExtValue()
                                       << " does not fit a 32-bit target";
    return success();
  };
  return failure(module.walk(checkTypes).wasInterrupted() ||
                 module.walk(checkConstant).wasInterrupted());
}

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

/// Leaves only the vector ops that have a counterpart in LLVM.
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
  if (failed(checkNarrow(module)))
    return failure();
  simplifyVectors(module);
  LowerToLLVMOptions options(module.getContext());
  options.dataLayout = *layoutOf(module);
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
