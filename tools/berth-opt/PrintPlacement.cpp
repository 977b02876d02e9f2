// -berth-print-placement: the storage class, the size, the live ranges and the
// offset of each buffer, with the reasons.

#include "Placement/Place.h"
#include "PrintPass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

namespace {
/// Prints what `berth-place` decides. With `reuse-results`, that is what -O2
/// decides for a program that it has rewritten already.
struct PrintPlacement : PrintPass<PrintPlacement> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrintPlacement)
  static constexpr StringLiteral argument = "berth-print-placement";
  static constexpr StringLiteral description =
      "Print why each buffer has its storage class and its offset";

  PrintPlacement() = default;
  PrintPlacement(const PrintPlacement &other) : PrintPass(other) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, cf::ControlFlowDialect,
                    linalg::LinalgDialect, LLVM::LLVMDialect,
                    memref::MemRefDialect, scf::SCFDialect>();
  }

  LogicalResult print(ModuleOp module, raw_ostream &out) {
    CompileOptions options;
    options.level = reuseResults ? OptLevel::O2 : OptLevel::O1;
    return success(succeeded(unplan(module)) &&
                   succeeded(place(module, options, &out)));
  }

  Option<bool> reuseResults{
      *this, "reuse-results",
      llvm::cl::desc("Let temporaries lie in results that are not live")};
};
} // namespace

static PassRegistration<PrintPlacement> printPlacement;
