#include "Conversion/Tapes/TapePasses.h"

#include "Conversion/Tapes/Tape.h"
#include "Options/ConfiguredPass.h"

namespace berth {
#define GEN_PASS_DEF_LOWERTAPESPASS
#define GEN_PASS_DEF_PREPARETAPESPASS
#define GEN_PASS_DEF_SIMPLIFYTAPESPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct PrepareTapesPass : berth::impl::PrepareTapesPassBase<PrepareTapesPass> {
  void runOnOperation() override {
    if (!hasTapes(getOperation()))
      markAllAnalysesPreserved();
    else if (failed(prepareTapes(getOperation())))
      signalPassFailure();
  }
};

struct SimplifyTapesPass
    : ConfiguredPass<berth::impl::SimplifyTapesPassBase<SimplifyTapesPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    return simplifyTapes(module, options);
  }
};

struct LowerTapesPass
    : ConfiguredPass<berth::impl::LowerTapesPassBase<LowerTapesPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (checkpoints)
      checkpoint(module, options, checkpoints);
    return lowerTapes(module, options);
  }

  using LowerTapesPassBase::checkpoints;
};
} // namespace

std::unique_ptr<Pass>
berth::createSimplifyTapesPass(const CompileOptions &options) {
  return std::make_unique<SimplifyTapesPass>(options);
}

std::unique_ptr<Pass> berth::createLowerTapesPass(const CompileOptions &options,
                                                  unsigned checkpoints) {
  auto pass = std::make_unique<LowerTapesPass>(options);
  pass->checkpoints = checkpoints;
  return pass;
}
