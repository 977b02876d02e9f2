// Makes Berth's dialects, passes and pipelines known by name.

#include "Compiler/Flags.h"
#include "Conversion/Import/Import.h"
#include "Options/PassOptionParser.h"
#include "berth/Dialect.h"
#include "berth/Passes.h"
#include "mlir/Pass/PassManager.h"

#include <deque>

using namespace mlir;
using namespace berth;

namespace {
#define GEN_PASS_REGISTRATION
#include "berth/Passes.h.inc"

/// The options of `berth-compile`: one for each flag.
struct CompilePipelineOptions : PassPipelineOptions<CompilePipelineOptions> {
  CompilePipelineOptions() {
    for (const CompileFlag &flag : pipelineFlags())
      texts.emplace_back(*this, flag.name, llvm::cl::desc(flag.help));
  }

  std::deque<ListOption<std::string>> texts;
};
} // namespace

static LogicalResult
parseCompilePipeline(OpPassManager &manager, StringRef text,
                     function_ref<LogicalResult(const Twine &)> reportError) {
  CompilePipelineOptions given;
  std::string problem;
  llvm::raw_string_ostream problems(problem);
  if (failed(given.parseFromString(text, problems)))
    return reportError(problem);
  CompileOptions options;
  for (auto [flag, texts] : llvm::zip(pipelineFlags(), given.texts))
    if (llvm::Error error =
            applyFlag(options, flag.name,
                      llvm::map_to_vector(*texts, unescapeOptionText)))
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
        handle(CompilePipelineOptions());
      });
  PassPipelineRegistration<>("berth-lower-to-llvm",
                             "Lower a program on memrefs to the LLVM dialect",
                             buildLowerToLLVMPipeline);
}
