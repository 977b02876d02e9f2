// The base of the passes of `berth-opt` that print an analysis or a decision.

#ifndef BERTH_BERTH_OPT_PRINTPASS_H
#define BERTH_BERTH_OPT_PRINTPASS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace berth {

/// A pass that writes to standard output and leaves the module as it was.
/// `Derived` gives `argument`, `description` and
/// `LogicalResult print(ModuleOp, raw_ostream &)`, and its file registers it:
///
///     static PassRegistration<PrintLifetimes> printLifetimes;
template <typename Derived>
class PrintPass
    : public mlir::PassWrapper<Derived, mlir::OperationPass<mlir::ModuleOp>> {
public:
  /// Whether the input may have tensors. `Derived` may hide this.
  static constexpr bool takesTensors = false;

  llvm::StringRef getArgument() const final { return Derived::argument; }
  llvm::StringRef getDescription() const final { return Derived::description; }

  /// Prints from a clone, which `print` may prepare as the real pass would.
  void runOnOperation() final {
    if (!Derived::takesTensors && failed(refuseTensors()))
      return this->signalPassFailure();
    mlir::OwningOpRef<mlir::ModuleOp> clone = this->getOperation().clone();
    if (failed(static_cast<Derived *>(this)->print(*clone, llvm::outs())))
      this->signalPassFailure();
    llvm::outs().flush();
    this->markAllAnalysesPreserved();
  }

private:
  mlir::LogicalResult refuseTensors() {
    auto check = [](mlir::Operation *op) -> mlir::WalkResult {
      if (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<mlir::TensorType>))
        return mlir::success();
      return mlir::emitError(op->getLoc())
             << Derived::argument
             << " takes IR on memrefs; run berth-bufferize before it";
    };
    return mlir::failure(this->getOperation().walk(check).wasInterrupted());
  }

  friend Derived;
  PrintPass() = default;
  PrintPass(const PrintPass &) = default;
};

} // namespace berth

#endif // BERTH_BERTH_OPT_PRINTPASS_H
