#include "PrintPass.h"
#include "Transforms/BufferOpt/BufferOpt.h"

using namespace mlir;
using namespace berth;

namespace {
struct PrintAccessLists : PrintPass<PrintAccessLists> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrintAccessLists)
  static constexpr StringLiteral argument = "berth-print-access-lists";
  static constexpr StringLiteral description =
      "Print the reads and writes of each buffer, as the buffer rewrites see "
      "them";

  LogicalResult print(ModuleOp module, raw_ostream &os) {
    Program program(module);
    bufferopt::printAccessLists(program, CompileOptions(), os);
    return success();
  }
};
} // namespace

static PassRegistration<PrintAccessLists> printAccessLists;
