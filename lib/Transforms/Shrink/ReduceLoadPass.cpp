#include "Transforms/Shrink/ReduceLoadPass.h"

#include "Options/ConfiguredPass.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/LifetimeEnds.h"

namespace berth {
#define GEN_PASS_DEF_REDUCELOADPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
SlowdownLimit slowdownLimitFor(EntrySlowdown slowdown, OptLevel level) {
  if (slowdown == EntrySlowdown::Any)
    return SlowdownLimit::Any;
  bool isModerate = slowdown == EntrySlowdown::ByLevel
                        ? level == OptLevel::Oz
                        : slowdown == EntrySlowdown::Moderate;
  return isModerate ? SlowdownLimit::Moderate : SlowdownLimit::Negligible;
}

struct ReduceLoadPass
    : ConfiguredPass<berth::impl::ReduceLoadPassBase<ReduceLoadPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (failed(checkSyntax(slowdown.getValue(), "slowdown",
                           "by-level|negligible|moderate|any")) ||
        failed(checkSyntax(targetLoad.getValue(), "target-load", "SIZE")))
      return failure();
    if (smallest)
      options.level = OptLevel::Oz;
    Objective objective;
    objective.slowdownLimit =
        slowdownLimitFor(slowdown.getValue().value, options.level);
    objective.targetLoad = targetLoad.getValue().value;
    if (onProgress)
      objective.onProgress = onProgress;
    if (slowdown.getValue().value != EntrySlowdown::ByLevel ||
        objective.targetLoad) {
      FailureOr<FunctionOpInterface> function =
          findEntry(module, options.entry, /*required=*/false, module.getLoc());
      if (failed(function))
        return failure();
      objective.entry = *function;
    }
    markLifetimeEnds(module);
    Shrunk shrunk = shrink(module, options, objective);
    if (result)
      *result = std::move(shrunk);
    return success();
  }

  using ReduceLoadPassBase::slowdown;
  using ReduceLoadPassBase::smallest;
  using ReduceLoadPassBase::targetLoad;
  std::function<void(int64_t)> onProgress;
  Shrunk *result = nullptr;
};
} // namespace

std::unique_ptr<Pass>
berth::createReduceLoadPass(const CompileOptions &options,
                            const ShrinkGoal &goal, Shrunk *result,
                            std::function<void(int64_t)> onProgress) {
  auto pass = std::make_unique<ReduceLoadPass>(options);
  pass->smallest = options.level == OptLevel::Oz;
  pass->slowdown = SlowdownOption(goal.slowdown);
  pass->targetLoad = SizeOption(goal.targetLoad);
  pass->onProgress = std::move(onProgress);
  pass->result = result;
  return pass;
}
