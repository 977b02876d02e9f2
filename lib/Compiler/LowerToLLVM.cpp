// The order of the passes, from a program on memrefs to the LLVM dialect.

#include "CodeGen/LoopOrder.h"
#include "CodeGen/Lowering.h"
#include "CodeGen/Narrow.h"
#include "CodeGen/StackScopes.h"
#include "CodeGen/Stops.h"
#include "CodeGen/Workarounds/Workarounds.h"
#include "Conversion/Bufferize/Workarounds/Workarounds.h"
#include "berth/Passes.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace {
struct PrepareForLLVM : PassWrapper<PrepareForLLVM, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrepareForLLVM)

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<affine::AffineDialect, linalg::LinalgDialect,
                    LLVM::LLVMDialect, math::MathDialect, scf::SCFDialect,
                    ub::UBDialect, vector::VectorDialect>();
  }
  void runOnOperation() override {
    berth::hoistStackScopes(getOperation());
    // The program need not have come through `berth-bufferize`.
    if (failed(berth::workAroundLowering(getOperation())) ||
        failed(berth::prepareForLLVM(getOperation())))
      return signalPassFailure();
    berth::orderLoops(getOperation());
    if (berth::isNarrow(getOperation()))
      berth::unrollTransfers(getOperation());
  }
};

struct ConvertForTarget
    : PassWrapper<ConvertForTarget, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ConvertForTarget)

  static OpPassManager stockPasses(bool isNarrow) {
    OpPassManager manager(ModuleOp::getOperationName());
    // Workaround mask-index-width: by default upstream cuts the bound of a
    // mask, and a transfer's distance from the end, to 32 bits.
    ConvertVectorToLLVMPassOptions vectors;
    vectors.force32BitVectorIndices = false;
    if (!isNarrow)
      manager.addPass(createConvertVectorToLLVMPass(vectors));
    manager.addPass(createConvertMathToLLVMPass());
    manager.addPass(createConvertMathToLibmPass());
    if (!isNarrow)
      manager.addPass(createConvertToLLVMPass());
    return manager;
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    stockPasses(/*isNarrow=*/false).getDependentDialects(registry);
  }
  /// Their result is valid only once it is mended, and is verified then.
  LogicalResult runUnverified(OpPassManager passes) {
    PassManager manager(&getContext());
    static_cast<OpPassManager &>(manager) = std::move(passes);
    manager.enableVerifier(false);
    return manager.run(getOperation());
  }

  void runOnOperation() override {
    bool isNarrow = berth::isNarrow(getOperation());
    bool mayGoBackward = berth::mayStrideBackward(getOperation());
    if (failed(runUnverified(stockPasses(isNarrow))) ||
        (isNarrow && failed(berth::convertNarrow(getOperation()))))
      return signalPassFailure();
    getOperation().walk(berth::rewriteStops);
    berth::exchangeFloatsAsBits(getOperation());
    if (mayGoBackward)
      berth::allowBackwardStrides(getOperation());
  }
};
} // namespace

// No pass here changes a result: none reorders or contracts arithmetic.
void berth::buildLowerToLLVMPipeline(OpPassManager &manager) {
  manager.addPass(memref::createExpandReallocPass());
  manager.addPass(createConvertBufferizationToMemRefPass());
  manager.addPass(createLowerDmaPass());
  manager.addPass(std::make_unique<PrepareForLLVM>());
  manager.addPass(createOutlineKernelsPass());
  manager.addPass(createConvertLinalgToLoopsPass());
  manager.addPass(createConvertMathToFuncs({/*minWidthOfFPowIExponent=*/33}));
  manager.addPass(createForallToForLoopPass());
  manager.addPass(memref::createExpandOpsPass());
  manager.addPass(memref::createExpandStridedMetadataPass());
  manager.addPass(createLowerAffinePass());
  manager.addPass(createConvertVectorToSCFPass());
  manager.addPass(createLowerAffinePass());
  manager.addPass(createSCFToControlFlowPass());
  manager.addPass(arith::createArithExpandOpsPass());
  manager.addPass(createConvertComplexToStandardPass());
  manager.addPass(std::make_unique<ConvertForTarget>());
  manager.addPass(createReconcileUnrealizedCastsPass());
}
