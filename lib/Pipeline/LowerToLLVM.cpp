// The order of the passes, from a program on memrefs to the LLVM dialect.

#include "Emit/LoopOrder.h"
#include "Emit/Lowering.h"
#include "Emit/Narrow.h"
#include "Emit/Stops.h"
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
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace {
struct PrepareForLLVM : PassWrapper<PrepareForLLVM, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrepareForLLVM)

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<affine::AffineDialect, linalg::LinalgDialect,
                    LLVM::LLVMDialect, scf::SCFDialect>();
  }
  void runOnOperation() override {
    berth::prepareForLLVM(getOperation());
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
    if (!isNarrow)
      manager.addPass(createConvertVectorToLLVMPass());
    manager.addPass(createConvertMathToLLVMPass());
    manager.addPass(createConvertMathToLibmPass());
    if (!isNarrow)
      manager.addPass(createConvertToLLVMPass());
    return manager;
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    stockPasses(/*isNarrow=*/false).getDependentDialects(registry);
  }
  void runOnOperation() override {
    bool isNarrow = berth::isNarrow(getOperation());
    bool mayGoBackward = berth::mayStrideBackward(getOperation());
    OpPassManager passes = stockPasses(isNarrow);
    if (failed(runPipeline(passes, getOperation())) ||
        (isNarrow && failed(berth::convertNarrow(getOperation()))))
      return signalPassFailure();
    getOperation().walk(berth::rewriteStops);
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
  manager.addPass(createConvertMathToFuncs({/*minWidthOfFPowIExponent=*/128}));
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
