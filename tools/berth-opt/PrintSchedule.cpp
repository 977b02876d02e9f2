// `-berth-print-schedule` shows what `-berth-shrink` decides for the fusion
// regions of a program on memrefs. It runs no rewrite of batches or of single
// buffers first; `--debug-only=berth-tile` prints the same after those.

#include "PrintPass.h"
#include "Schedule/Schedule.h"

using namespace mlir;
using namespace berth;

namespace {
struct PrintSchedule : PrintPass<PrintSchedule> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrintSchedule)
  static constexpr StringLiteral argument = "berth-print-schedule";
  static constexpr StringLiteral description =
      "Print each function's rewrites, tile loops and kernels, with reasons";

  PrintSchedule() = default;
  PrintSchedule(const PrintSchedule &other) : PrintPass(other) {}

  LogicalResult print(ModuleOp module, raw_ostream &os) {
    Objective objective;
    if (maxLoad.hasValue())
      objective = {SlowdownLimit::Any, maxLoad.getValue()};
    else if (smallest)
      objective = {SlowdownLimit::Moderate};
    targetOf(module).print(os << "target: ");
    os << "\n";
    Program program(module);
    BufferAliasAnalysis aliases(program);
    for (const FunctionModel &model : program.functions())
      schedule::decideSchedule(model, aliases, Policy(), objective).print(os);
    return success();
  }

  Option<bool> smallest{*this, "smallest",
                        llvm::cl::desc("Schedule as -Oz does")};
  Option<int64_t> maxLoad{
      *this, "max-load",
      llvm::cl::desc("Find the fastest schedule with this many live bytes")};
};
} // namespace

static PassRegistration<PrintSchedule> printSchedulePass;
