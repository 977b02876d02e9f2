#include "Conversion/Bufferize/BufferizePasses.h"

#include "Conversion/Bufferize/Bufferize.h"
#include "Conversion/Bufferize/Spaces.h"
#include "Conversion/Bufferize/Workarounds/Workarounds.h"
#include "Options/ConfiguredPass.h"
#include "Transforms/Boundary/InputLimits.h"
#include "mlir/Dialect/Linalg/Passes.h"

namespace berth {
#define GEN_PASS_DEF_BUFFERIZETENSORSPASS
#define GEN_PASS_DEF_CHECKINPUTPASS
#define GEN_PASS_DEF_FINISHBUFFERIZEPASS
#define GEN_PASS_DEF_LEGALIZEOPSPASS
#define GEN_PASS_DEF_PREPAREINPUTPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct CheckInputPass : berth::impl::CheckInputPassBase<CheckInputPass> {
  void runOnOperation() override {
    if (failed(checkLimits(getOperation())) ||
        failed(checkEncodings(getOperation())))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};

struct PrepareInputPass : berth::impl::PrepareInputPassBase<PrepareInputPass> {
  void runOnOperation() override {
    if (failed(workAroundInput(getOperation())))
      signalPassFailure();
  }
};

struct BufferizeTensorsPass
    : ConfiguredPass<
          berth::impl::BufferizeTensorsPassBase<BufferizeTensorsPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (hasElementwiseOpsOnTensors(module) &&
        failed(runNested([](OpPassManager &manager) {
          manager.addPass(createConvertElementwiseToLinalgPass());
        })))
      return failure();
    return bufferizeModule(module, options);
  }

  static bool hasElementwiseOpsOnTensors(ModuleOp module) {
    auto visit = [](Operation *op) {
      return OpTrait::hasElementwiseMappableTraits(op) &&
                     llvm::any_of(op->getResultTypes(),
                                  llvm::IsaPred<TensorType>)
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    };
    return module.walk(visit).wasInterrupted();
  }
};

struct FinishBufferizePass
    : ConfiguredPass<
          berth::impl::FinishBufferizePassBase<FinishBufferizePass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (options.dma == Dma::Calls)
      return emitError(module.getLoc())
             << "placement needs the DMA ops, so 'berth-bufferize' cannot turn "
                "them into calls; run 'berth-lower-dma' after placement";
    return finishBufferization(module, options);
  }
};

struct LegalizeOpsPass : berth::impl::LegalizeOpsPassBase<LegalizeOpsPass> {
  void runOnOperation() override {
    OperationFingerPrint before(getOperation());
    if (failed(workAroundLowering(getOperation())))
      signalPassFailure();
    if (OperationFingerPrint(getOperation()) == before)
      markAllAnalysesPreserved();
  }
};
} // namespace

std::unique_ptr<Pass>
berth::createBufferizeTensorsPass(const CompileOptions &options) {
  return std::make_unique<BufferizeTensorsPass>(options);
}

std::unique_ptr<Pass>
berth::createFinishBufferizePass(const CompileOptions &options) {
  return std::make_unique<FinishBufferizePass>(options);
}
