#include "CodeGen/SetTargetPass.h"

#include "CodeGen/Object/TargetMachine.h"
#include "Options/ConfiguredPass.h"
#include "Target/Target.h"
#include "mlir/Dialect/DLTI/DLTI.h"

namespace berth {
#define GEN_PASS_DEF_SETTARGETPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct SetTargetPass
    : ConfiguredPass<berth::impl::SetTargetPassBase<SetTargetPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    auto machine = findMachineFor(module, options.target, options.cpu);
    if (!machine)
      return emitError(module.getLoc()) << llvm::toString(machine.takeError());
    setTargetAttributes(module, **machine);
    attachTarget(module, targetFor(*(*machine)->getMCSubtargetInfo()));
    return success();
  }
};
} // namespace

std::unique_ptr<Pass>
berth::createSetTargetPass(const CompileOptions &options) {
  return std::make_unique<SetTargetPass>(options);
}
