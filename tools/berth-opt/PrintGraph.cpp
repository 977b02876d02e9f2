// `-berth-print-graph` shows the fusion regions of a program on memrefs, as
// they are raised and before any rewrite.

#include "Analysis/Labels.h"
#include "PrintPass.h"
#include "Schedule/Raise/FusionRegions.h"

using namespace mlir;
using namespace berth;

namespace {
struct PrintGraph : PrintPass<PrintGraph> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrintGraph)
  static constexpr StringLiteral argument = "berth-print-graph";
  static constexpr StringLiteral description =
      "Print the graph of each fusion region, and the ops that are in none";

  LogicalResult print(ModuleOp module, raw_ostream &os) {
    Program program(module);
    BufferAliasAnalysis aliases(program);
    for (const FunctionModel &model : program.functions()) {
      os << "graphs of @"
         << SymbolTable::getSymbolName(model.function).getValue() << "\n";
      schedule::FunctionRegions found =
          schedule::findFusionRegions(model, aliases, Policy());
      for (const schedule::FusionRegion &region : found.regions)
        region.print(os);
      for (auto [op, reason] : found.unraisedOps)
        os << labelOf(op) << " is not raised: " << reason << "\n";
    }
    return success();
  }
};
} // namespace

static PassRegistration<PrintGraph> printGraphPass;
