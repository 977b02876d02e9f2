#include "Transforms/Boundary/BoundaryPasses.h"

#include "Dialect/Marks.h"
#include "Options/ConfiguredPass.h"
#include "Transforms/Boundary/Alignments.h"
#include "Transforms/Boundary/ArenaIo.h"
#include "Transforms/Boundary/ArgumentChecks.h"

namespace berth {
#define GEN_PASS_DEF_ALIGNASASSUMEDPASS
#define GEN_PASS_DEF_CHECKARGUMENTSPASS
#define GEN_PASS_DEF_CLOSEARENAIOPASS
#define GEN_PASS_DEF_MARKARGUMENTSPASS
#define GEN_PASS_DEF_MOVEIOINTOARENAPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct MarkArgumentsPass
    : ConfiguredPass<berth::impl::MarkArgumentsPassBase<MarkArgumentsPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    // Only marks change.
    markAllAnalysesPreserved();
    return markArguments(module, options);
  }
};

struct MoveIoIntoArenaPass
    : ConfiguredPass<
          berth::impl::MoveIoIntoArenaPassBase<MoveIoIntoArenaPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    options.io = Io::Arena;
    if (failed(moveIoIntoArena(module, options)))
      return failure();
    if (boundsLeft)
      *boundsLeft = options.bounds;
    return success();
  }

  std::vector<Bound> *boundsLeft = nullptr;
};

struct AlignAsAssumedPass
    : berth::impl::AlignAsAssumedPassBase<AlignAsAssumedPass> {
  void runOnOperation() override {
    alignAsAssumed(getOperation());
    // Only the alignments of buffers change.
    markAllAnalysesPreserved();
  }
};

struct CloseArenaIoPass : berth::impl::CloseArenaIoPassBase<CloseArenaIoPass> {
  void runOnOperation() override {
    auto visit = [](func::FuncOp function) {
      return marks::io.isOn(function) ? WalkResult::interrupt()
                                      : WalkResult::skip();
    };
    if (!getOperation().walk<WalkOrder::PreOrder>(visit).wasInterrupted())
      markAllAnalysesPreserved();
    else if (failed(closeArenaIo(getOperation())))
      signalPassFailure();
  }
};

struct CheckArgumentsPass
    : ConfiguredPass<berth::impl::CheckArgumentsPassBase<CheckArgumentsPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    return mayChangeNothing(
        [&] { return writeArgumentChecks(module, options, forC); });
  }

  using CheckArgumentsPassBase::forC;
};
} // namespace

std::unique_ptr<Pass>
berth::createMarkArgumentsPass(const CompileOptions &options) {
  return std::make_unique<MarkArgumentsPass>(options);
}

std::unique_ptr<Pass>
berth::createMoveIoIntoArenaPass(const CompileOptions &options,
                                 std::vector<Bound> &boundsLeft) {
  auto pass = std::make_unique<MoveIoIntoArenaPass>(options);
  pass->boundsLeft = &boundsLeft;
  return pass;
}

std::unique_ptr<Pass>
berth::createCheckArgumentsPass(const CompileOptions &options, bool isForC) {
  auto pass = std::make_unique<CheckArgumentsPass>(options);
  pass->forC = isForC;
  return pass;
}
