#include "Conversion/Import/ImportPasses.h"

#include "Conversion/Import/Import.h"
#include "Options/ConfiguredPass.h"

namespace berth {
#define GEN_PASS_DEF_FLATTENCACHESPASS
#define GEN_PASS_DEF_IMPORTPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct ImportPass : ConfiguredPass<berth::impl::ImportPassBase<ImportPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    return mayChangeNothing(
        [&] { return importForeignOps(module, options.policy); });
  }
};

struct FlattenCachesPass
    : berth::impl::FlattenCachesPassBase<FlattenCachesPass> {
  void runOnOperation() override {
    if (failed(flattenCaches(getOperation())))
      signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass> berth::createImportPass(const CompileOptions &options) {
  return std::make_unique<ImportPass>(options);
}
