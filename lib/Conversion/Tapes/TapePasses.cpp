#include "Conversion/Tapes/TapePasses.h"

#include "Conversion/Tapes/Tape.h"
#include "Dialect/Marks.h"
#include "Options/ConfiguredPass.h"

namespace berth {
#define GEN_PASS_DEF_LOWERTAPESPASS
#define GEN_PASS_DEF_PREPARETAPESPASS
#define GEN_PASS_DEF_SIMPLIFYTAPESPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

/// Fails if `module` has tapes that `berth-prepare-tapes` has not seen.
static LogicalResult checkTapesPrepared(ModuleOp module) {
  if (marks::tapesPrepared.isOn(module) || !hasTapes(module))
    return success();
  return emitError(module.getLoc())
         << "tapes cannot be lowered yet; run 'berth-prepare-tapes' and "
            "'berth-bufferize-tensors' first";
}

namespace {
struct PrepareTapesPass : berth::impl::PrepareTapesPassBase<PrepareTapesPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!hasTapes(module))
      return markAllAnalysesPreserved();
    if (failed(prepareTapes(module)))
      return signalPassFailure();
    marks::tapesPrepared.set(module);
  }
};

struct SimplifyTapesPass
    : ConfiguredPass<berth::impl::SimplifyTapesPassBase<SimplifyTapesPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (failed(checkTapesPrepared(module)))
      return failure();
    return simplifyTapes(module, options);
  }
};

struct LowerTapesPass
    : ConfiguredPass<berth::impl::LowerTapesPassBase<LowerTapesPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (failed(checkTapesPrepared(module)))
      return failure();
    marks::tapesPrepared.remove(module);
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
