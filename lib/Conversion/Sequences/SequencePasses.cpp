#include "Conversion/Sequences/SequencePasses.h"

#include "Conversion/Sequences/Sequence.h"
#include "Options/ConfiguredPass.h"

namespace berth {
#define GEN_PASS_DEF_LOWERSEQUENCESPASS
#define GEN_PASS_DEF_PREPARESEQUENCESPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct PrepareSequencesPass
    : ConfiguredPass<
          berth::impl::PrepareSequencesPassBase<PrepareSequencesPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (!hasSequences(module)) {
      markAllAnalysesPreserved();
      return success();
    }
    return prepareSequences(module, options);
  }
};

struct LowerSequencesPass
    : ConfiguredPass<berth::impl::LowerSequencesPassBase<LowerSequencesPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (!needsSequenceLowering(module)) {
      markAllAnalysesPreserved();
      return success();
    }
    return lowerSequences(module, options);
  }
};
} // namespace

std::unique_ptr<Pass>
berth::createPrepareSequencesPass(const CompileOptions &options) {
  return std::make_unique<PrepareSequencesPass>(options);
}

std::unique_ptr<Pass>
berth::createLowerSequencesPass(const CompileOptions &options) {
  return std::make_unique<LowerSequencesPass>(options);
}
