#include "Analysis/Lifetimes.h"
#include "Analysis/Program.h"
#include "PrintPass.h"

using namespace mlir;
using namespace berth;

namespace {
struct PrintLifetimes : PrintPass<PrintLifetimes> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrintLifetimes)
  static constexpr StringLiteral argument = "berth-print-lifetimes";
  static constexpr StringLiteral description =
      "Print the owners of buffers, and why each buffer is live where it is";

  LogicalResult print(ModuleOp module, raw_ostream &os) {
    Program program(module);
    for (FunctionModel &model : program.functions()) {
      os << "function @" << model.function.getName() << "\n";
      Ownership ownership(*model.graph, *model.pointsTo);
      ownership.print(os);
      Lifetimes(*model.graph, *model.pointsTo, ownership).print(os);
    }
    return success();
  }
};
} // namespace

static PassRegistration<PrintLifetimes> printLifetimes;
