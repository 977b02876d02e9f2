#include "Placement/PlacementPasses.h"

#include "Dialect/Marks.h"
#include "Options/ConfiguredPass.h"
#include "Placement/Place.h"
#include "Transforms/Boundary/SpaceSpellings.h"

namespace berth {
#define GEN_PASS_DEF_DROPIDLECARRIESPASS
#define GEN_PASS_DEF_PLACEPASS
#define GEN_PASS_DEF_UNPLANPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct PlacePass : ConfiguredPass<berth::impl::PlacePassBase<PlacePass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    options.level = reuseResults ? OptLevel::O2 : OptLevel::O1;
    if (!arena)
      options.level = OptLevel::O0;
    if (failed(unplan(module)))
      return failure();
    SpaceSpellings spellings = SpaceSpellings::normalize(module);
    FailureOr<Plan> plan = place(module, options);
    spellings.restore(module);
    if (succeeded(plan) && result)
      *result = std::move(*plan);
    return plan;
  }

  using PlacePassBase::arena;
  using PlacePassBase::reuseResults;
  Plan *result = nullptr;
};

struct UnplanPass : berth::impl::UnplanPassBase<UnplanPass> {
  void runOnOperation() override {
    if (!hasPlanMarks(getOperation()))
      markAllAnalysesPreserved();
    else if (failed(unplan(getOperation())))
      signalPassFailure();
  }
};

struct DropIdleCarriesPass
    : berth::impl::DropIdleCarriesPassBase<DropIdleCarriesPass> {
  void runOnOperation() override { dropIdleCarries(getOperation()); }
};
} // namespace

std::unique_ptr<Pass> berth::createPlacePass(const CompileOptions &options,
                                             Plan *result) {
  auto pass = std::make_unique<PlacePass>(options);
  pass->arena = options.level != OptLevel::O0;
  pass->reuseResults = options.level >= OptLevel::O2;
  pass->result = result;
  return pass;
}

std::unique_ptr<Pass> berth::createPlacePass(const CompileOptions &options) {
  return createPlacePass(options, nullptr);
}
