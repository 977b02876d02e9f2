// The lowering of DMA ops and the policy, as passes.

#include "Options/ConfiguredPass.h"
#include "Transforms/Policy/Apply.h"
#include "Transforms/Policy/Dma.h"

namespace berth {
#define GEN_PASS_DEF_APPLYPOLICYPASS
#define GEN_PASS_DEF_LOWERDMAPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct LowerDmaPass
    : ConfiguredPass<berth::impl::LowerDmaPassBase<LowerDmaPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (options.dma == Dma::Ops) {
      markAllAnalysesPreserved();
      return success();
    }
    return mayChangeNothing([&] {
      return options.dma == Dma::Calls
                 ? turnDmaIntoCalls(module)
                 : turnDmaIntoCopies(module, &options.policy);
    });
  }
};

struct ApplyPolicyPass
    : ConfiguredPass<berth::impl::ApplyPolicyPassBase<ApplyPolicyPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    auto replacesOps = [](const SpacePolicy &space) {
      return space.allocate || space.free || space.copy;
    };
    const Policy &policy = options.policy;
    if (!replacesOps(policy.everywhere) &&
        llvm::none_of(llvm::make_second_range(policy.spaces), replacesOps))
      markAllAnalysesPreserved();
    return applyPolicy(module, policy);
  }
};
} // namespace

std::unique_ptr<Pass> berth::createLowerDmaPass(const CompileOptions &options) {
  return std::make_unique<LowerDmaPass>(options);
}

std::unique_ptr<Pass> berth::createApplyPolicyPass(const Policy &policy) {
  CompileOptions options;
  options.policy = policy;
  return std::make_unique<ApplyPolicyPass>(options);
}
