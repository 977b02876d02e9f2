// The order of the passes, from the input to the planned program.

#include "Compiler/Pipeline.h"

#include "Compiler/Flags.h"
#include "Conversion/Import/Import.h"
#include "berth/Dialect.h"
#include "mlir/Pass/PassManager.h"

#include <deque>

using namespace mlir;
using namespace berth;

void berth::addBufferizePasses(OpPassManager &manager,
                               const CompileOptions &options) {
  manager.addPass(createUnplanPass());
  // The input's transfers are planned and lowered as those of staging are.
  CompileOptions keepingDma = options;
  keepingDma.dma = Dma::Ops;
  manager.addPass(createBufferizePass(keepingDma));
}

void berth::addPlacePasses(OpPassManager &manager,
                           const CompileOptions &options, Outcome *outcome) {
  manager.addPass(createFitPass(options, outcome));
  manager.addPass(createVerifyPass(outcome ? &outcome->verdict : nullptr));
}

void berth::addFinishPasses(OpPassManager &manager,
                            const CompileOptions &options, bool isForC) {
  manager.addPass(createLowerDmaPass(options));
  manager.addPass(createApplyPolicyPass(options.policy));
  manager.addPass(createCheckArgumentsPass(options, isForC));
}

void berth::buildCompilePipeline(OpPassManager &manager,
                                 const CompileOptions &options) {
  addBufferizePasses(manager, options);
  addPlacePasses(manager, options, nullptr);
  addFinishPasses(manager, options);
}

namespace {
#define GEN_PASS_REGISTRATION
#include "berth/Passes.h.inc"

struct CompileFlags : PassPipelineOptions<CompileFlags> {
  Option<OptLevel> level{
      *this, "opt-level", llvm::cl::init(OptLevel::O2),
      llvm::cl::desc("How far to go"),
      llvm::cl::values(
          clEnumValN(OptLevel::O0, "0", "Heap only"),
          clEnumValN(OptLevel::O1, "1", "Arenas"),
          clEnumValN(OptLevel::O2, "2", "Rewrites that cost no time"),
          clEnumValN(OptLevel::Oz, "z", "The smallest"))};
  std::deque<ListOption<std::string>> lists;

  CompileFlags() {
    for (const CompileFlag &flag : compileFlags())
      lists.emplace_back(*this, flag.name, llvm::cl::desc(flag.help));
  }
};
} // namespace

static LogicalResult
parseCompilePipeline(OpPassManager &manager, StringRef text,
                     function_ref<LogicalResult(const Twine &)> reportError) {
  CompileFlags flags;
  std::string problem;
  llvm::raw_string_ostream problems(problem);
  if (failed(flags.parseFromString(text, problems)))
    return reportError(problem);
  CompileOptions options;
  options.level = flags.level;
  for (auto [flag, values] : llvm::zip(compileFlags(), flags.lists))
    if (llvm::Error error = applyFlag(options, flag.name, *values))
      return reportError(llvm::toString(std::move(error)));
  buildCompilePipeline(manager, options);
  return success();
}

void berth::registerDialects(DialectRegistry &registry) {
  registry.insert<BerthDialect>();
  registerStandIns(registry);
}

void berth::registerPasses() {
  registerBerthPasses();
  registerPassPipeline(
      "berth-compile",
      "Bufferize, shrink, place, verify, lower DMA ops and apply the policy",
      parseCompilePipeline,
      [](function_ref<void(const mlir::detail::PassOptions &)> handle) {
        handle(CompileFlags());
      });
  PassPipelineRegistration<>("berth-lower-to-llvm",
                             "Lower a program on memrefs to the LLVM dialect",
                             buildLowerToLLVMPipeline);
}
