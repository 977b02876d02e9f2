// -berth-print-staging: how each nest would be staged, and why the rest of it
// stays in slow memory. It takes the options of -berth-stage.

#include "Options/ConfiguredPass.h"
#include "Transforms/AffineStaging/Stage.h"
#include "Transforms/Boundary/Entry.h"

using namespace mlir;
using namespace berth;

namespace {
struct PrintStaging;

/// What Passes.td would generate for the pass.
struct PrintStagingBase : PassWrapper<PrintStaging, OperationPass<ModuleOp>> {
  PrintStagingBase() = default;
  PrintStagingBase(const PrintStagingBase &other) : PassWrapper(other) {}

  StringRef getArgument() const final { return "berth-print-staging"; }
  StringRef getDescription() const final {
    return "Print the tiles, buffers and transfers that staging would choose";
  }
  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<affine::AffineDialect, arith::ArithDialect,
                    memref::MemRefDialect, scf::SCFDialect,
                    vector::VectorDialect>();
  }

  ListOption<AlignOption> align{*this, "align"};
  Option<SizeOption> scratchpad{*this, "scratchpad"};
  Option<NameOption> entry{*this, "entry"};
  ListOption<BoundOption> bound{*this, "bound"};
};

struct PrintStaging : ConfiguredPass<PrintStagingBase> {
  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    if (!options.scratchpad)
      return emitError(module.getLoc())
             << "staging needs a capacity: give 'scratchpad=SIZE'";
    OwningOpRef<ModuleOp> clone = module.clone();
    FailureOr<FunctionOpInterface> function = checkedEntry(*clone, options);
    if (failed(function))
      return failure();
    printStaging(llvm::outs(), *clone, options.policy, *options.scratchpad,
                 *function, options.bounds);
    llvm::outs().flush();
    markAllAnalysesPreserved();
    return success();
  }
};
} // namespace

static PassRegistration<PrintStaging> printStagingPass;
