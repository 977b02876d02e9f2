#include "Compiler/CompositePasses.h"

#include "Compiler/Fit.h"
#include "Compiler/Pipeline.h"
#include "Options/ConfiguredPass.h"
#include "Transforms/AffineStaging/StageNestsPass.h"
#include "Transforms/Shrink/ReduceLoadPass.h"

namespace berth {
#define GEN_PASS_DEF_BUFFERIZEPASS
#define GEN_PASS_DEF_FITPASS
#define GEN_PASS_DEF_SHRINKPASS
#define GEN_PASS_DEF_STAGEPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
/// A pass that changes the module only through nested passes. Each of those
/// verifies its result and drops the cached analyses, so this need do neither.
template <typename Generated>
struct CompositePass : ConfiguredPass<Generated> {
  using ConfiguredPass<Generated>::ConfiguredPass;

  virtual LogicalResult runSteps(ModuleOp module, CompileOptions &options) = 0;

  LogicalResult run(ModuleOp module, CompileOptions &options) final {
    this->markAllAnalysesPreserved();
    return runSteps(module, options);
  }
};

struct BufferizePass
    : CompositePass<berth::impl::BufferizePassBase<BufferizePass>> {
  using CompositePass::CompositePass;

  LogicalResult runSteps(ModuleOp module, CompileOptions &options) override {
    if (failed(runNested([&](OpPassManager &manager) {
          addConversionPasses(manager, options);
        })))
      return failure();
    return lowerTapesToFit(
        {module, options, /*lowersTapes=*/true,
         [&](PipelineBuilder build) { return runNested(build); }});
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    OpPassManager manager(ModuleOp::getOperationName());
    addConversionPasses(manager, {});
    manager.getDependentDialects(registry);
  }
};

struct ShrinkPass : CompositePass<berth::impl::ShrinkPassBase<ShrinkPass>> {
  using CompositePass::CompositePass;

  LogicalResult runSteps(ModuleOp, CompileOptions &options) override {
    if (smallest)
      options.level = OptLevel::Oz;
    return runNested([&](OpPassManager &manager) {
      manager.addPass(createUnplanPass());
      manager.addPass(createReduceLoadPass(options, ShrinkGoal()));
    });
  }

  using ShrinkPassBase::smallest;
};

struct StagePass : CompositePass<berth::impl::StagePassBase<StagePass>> {
  using CompositePass::CompositePass;

  LogicalResult runSteps(ModuleOp, CompileOptions &options) override {
    return runNested([&](OpPassManager &manager) {
      manager.addPass(createUnplanPass());
      manager.addPass(createStageNestsPass(options, /*result=*/nullptr));
    });
  }
};

struct FitPass : CompositePass<berth::impl::FitPassBase<FitPass>> {
  using CompositePass::CompositePass;

  LogicalResult runSteps(ModuleOp module, CompileOptions &options) override {
    if (smallest)
      options.level = OptLevel::Oz;
    // `berth-compile` has unplanned the input already.
    if (!lowerTapes && failed(runNested([](OpPassManager &manager) {
          manager.addPass(createUnplanPass());
        })))
      return failure();
    PlanningOutcome unread;
    return fit({module, options, lowerTapes,
                [&](PipelineBuilder build) { return runNested(build); }},
               outcome ? *outcome : unread);
  }

  using FitPassBase::lowerTapes;
  PlanningOutcome *outcome = nullptr;
};
} // namespace

std::unique_ptr<Pass>
berth::createBufferizePass(const CompileOptions &options) {
  // Calls are written after placement, by `createLowerDmaPass`.
  CompileOptions own = options;
  if (own.dma == Dma::Calls)
    own.dma = Dma::Ops;
  return std::make_unique<BufferizePass>(own);
}

std::unique_ptr<Pass> berth::createShrinkPass(const CompileOptions &options) {
  auto pass = std::make_unique<ShrinkPass>(options);
  pass->smallest = options.level == OptLevel::Oz;
  return pass;
}

std::unique_ptr<Pass> berth::createFitPass(const CompileOptions &options,
                                           bool lowersTapes,
                                           PlanningOutcome *outcome) {
  auto pass = std::make_unique<FitPass>(options);
  pass->lowerTapes = lowersTapes;
  pass->outcome = outcome;
  return pass;
}

std::unique_ptr<Pass> berth::createFitPass(const CompileOptions &options) {
  return createFitPass(options, /*lowersTapes=*/false, /*outcome=*/nullptr);
}
