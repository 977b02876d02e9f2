#include "Conversion/Sequences/SequencePasses.h"

#include "Conversion/Sequences/Sequence.h"
#include "Dialect/Marks.h"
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
    FailureOr<SteadyArguments> immutable = prepareSequences(module, options);
    if (failed(immutable))
      return failure();
    for (auto [function, number] : *immutable)
      marks::immutable.set(
          MarkSite::argument(cast<FunctionOpInterface>(function), number));
    return success();
  }
};

struct LowerSequencesPass
    : ConfiguredPass<berth::impl::LowerSequencesPassBase<LowerSequencesPass>> {
  using ConfiguredPass::ConfiguredPass;

  LogicalResult run(ModuleOp module, CompileOptions &options) override {
    SteadyArguments immutable = takeImmutableMarks(module);
    if (immutable.empty() && !hasSequences(module)) {
      markAllAnalysesPreserved();
      return success();
    }
    return lowerSequences(module, options, immutable);
  }

  /// Removes each `berth.immutable`, and returns the arguments that had one.
  static SteadyArguments takeImmutableMarks(ModuleOp module) {
    SteadyArguments immutable;
    module.walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
      for (unsigned number = 0; number < function.getNumArguments(); ++number)
        if (marks::immutable.remove(MarkSite::argument(function, number)))
          immutable.insert({function, number});
      return WalkResult::skip();
    });
    return immutable;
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
