// The order of the passes, from a program on memrefs to the LLVM dialect.

#include "berth/Passes.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

// No pass here changes a result: none reorders or contracts arithmetic.
void berth::buildLowerToLLVMPipeline(OpPassManager &manager) {
  manager.addPass(memref::createExpandReallocPass());
  manager.addPass(createConvertBufferizationToMemRefPass());
  manager.addPass(createLowerDmaPass());
  manager.addPass(createHoistStackScopesPass());
  manager.addPass(createLegalizeOpsPass());
  manager.addPass(createPrepareForLLVMPass());
  manager.addPass(createOrderLoopsPass());
  manager.addPass(createUnrollTransfersPass());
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
  manager.addPass(createConvertForTargetPass());
  manager.addPass(createReconcileUnrealizedCastsPass());
}
