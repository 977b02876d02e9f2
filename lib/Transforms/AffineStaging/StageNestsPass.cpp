#include "Transforms/AffineStaging/StageNestsPass.h"

#include "Options/ConfiguredPass.h"
#include "Support/Quantities.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/SpaceSpellings.h"

namespace berth {
#define GEN_PASS_DEF_STAGENESTSPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct StageNestsPass
    : ConfiguredPass<berth::impl::StageNestsPassBase<StageNestsPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (!options.scratchpad)
      return emitError(module.getLoc())
             << "staging needs a capacity: give 'scratchpad=SIZE'";
    FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
    if (failed(entry))
      return failure();
    SpaceSpellings spellings = SpaceSpellings::normalize(module);
    std::optional<ScratchpadShortfall> shortfall = stage(
        module, options.policy, *options.scratchpad, *entry, options.bounds);
    spellings.restore(module);
    if (result)
      *result = shortfall;
    else if (shortfall)
      return emitNoNestFits(*shortfall, *options.scratchpad);
    return success();
  }

  std::optional<ScratchpadShortfall> *result = nullptr;
};
} // namespace

std::unique_ptr<Pass>
berth::createStageNestsPass(const CompileOptions &options,
                            std::optional<ScratchpadShortfall> *result) {
  auto pass = std::make_unique<StageNestsPass>(options);
  pass->result = result;
  return pass;
}

InFlightDiagnostic berth::emitScratchpadTooSmall(Location location,
                                                 int64_t capacity) {
  return emitError(location)
         << "a scratchpad of " << countText(capacity, "byte")
         << " is too small: ";
}

LogicalResult berth::emitNoNestFits(const ScratchpadShortfall &shortfall,
                                    int64_t capacity) {
  return emitScratchpadTooSmall(shortfall.location, capacity)
         << "no nest fits. This one needs the least, "
         << countText(shortfall.bytes, "byte")
         << " with tags and alignment; a lower --align 1=N makes that less";
}
