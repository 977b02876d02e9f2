// The conversion to the LLVM dialect: upstream's, then the workarounds for what
// that writes wrongly.

#include "CodeGen/Narrow.h"
#include "CodeGen/ToLLVM/Assertions.h"
#include "CodeGen/ToLLVM/NarrowIndex.h"
#include "CodeGen/ToLLVM/Workarounds/Workarounds.h"
#include "berth/Passes.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Pass/PassManager.h"

namespace berth {
#define GEN_PASS_DEF_CONVERTFORTARGETPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct ConvertForTargetPass
    : berth::impl::ConvertForTargetPassBase<ConvertForTargetPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    bool hasNarrowIndex = has32BitPointers(module);
    bool mayGoBackward = mayStrideBackward(module);
    // The result of upstream's passes is valid only once it is mended.
    PassManager unverified(&getContext());
    unverified.enableVerifier(false);
    addStockConversions(unverified, hasNarrowIndex);
    if (failed(unverified.run(module)) ||
        (hasNarrowIndex && failed(convertNarrow(module))))
      return signalPassFailure();
    module.walk(rewriteFailedAssertions);
    exchangeFloatsAsBits(module);
    if (mayGoBackward)
      allowBackwardStrides(module);
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    OpPassManager manager(ModuleOp::getOperationName());
    addStockConversions(manager, /*hasNarrowIndex=*/false);
    manager.getDependentDialects(registry);
  }

  /// Adds those of upstream's conversions that are right for the index width.
  static void addStockConversions(OpPassManager &manager, bool hasNarrowIndex) {
    // Workaround mask-index-width: by default upstream cuts the bound of a
    // mask, and a transfer's distance from the end, to 32 bits.
    ConvertVectorToLLVMPassOptions vectors;
    vectors.force32BitVectorIndices = false;
    if (!hasNarrowIndex)
      manager.addPass(createConvertVectorToLLVMPass(vectors));
    manager.addPass(createConvertMathToLLVMPass());
    manager.addPass(createConvertMathToLibmPass());
    if (!hasNarrowIndex)
      manager.addPass(createConvertToLLVMPass());
  }
};
} // namespace
