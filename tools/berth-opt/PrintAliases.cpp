#include "Analysis/AliasAnalysis.h"
#include "Analysis/Labels.h"
#include "PrintPass.h"

using namespace mlir;
using namespace berth;

/// Prints, for each call, the buffers of the function that it may access.
static void printModRefOfCalls(const FunctionModel &model,
                               const BufferAliasAnalysis &aliases,
                               raw_ostream &os) {
  for (Operation *op : model.graph->ops()) {
    if (!isa<CallOpInterface>(op))
      continue;
    os << "  " << labelOf(op) << "\n";
    for (Value value : model.pointsTo->values()) {
      if (!model.pointsTo->isSource(value) ||
          !model.graph->isInScopeAt(value, op))
        continue;
      ModRefResult modRef = aliases.getModRef(op, value);
      if (modRef.isModOrRef())
        os << "    " << modRef << " " << labelOf(value) << "\n";
    }
  }
}

namespace {
struct PrintAliases : PrintPass<PrintAliases> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrintAliases)
  static constexpr StringLiteral argument = "berth-print-aliases";
  static constexpr StringLiteral description =
      "Print points-to sets, aliases, mod/ref and call summaries";

  LogicalResult print(ModuleOp module, raw_ostream &os) {
    Program program(module);
    BufferAliasAnalysis aliases(program);
    for (FunctionModel &model : program.functions()) {
      os << "function @" << model.function.getName() << "\n";
      model.pointsTo->print(os);
      os << "  may alias\n";
      aliases.print(model, os);
      printModRefOfCalls(model, aliases, os);
      if (model.isReferenced()) {
        os << "  call summary\n";
        model.summary.print(os);
      }
    }
    return success();
  }
};
} // namespace

static PassRegistration<PrintAliases> printAliases;
