// Diagnostics as a value, for work that may yet be thrown away.

#ifndef BERTH_COMPILER_HELDDIAGNOSTICS_H
#define BERTH_COMPILER_HELDDIAGNOSTICS_H

#include "mlir/IR/Diagnostics.h"

namespace berth {

/// Diagnostics that have not been shown. Copies share them, so only one of the
/// copies may be emitted.
class HeldDiagnostics {
public:
  /// Runs `work`, and returns what this thread emitted meanwhile. Those of
  /// other threads, which may be at work on other modules, go their way.
  static HeldDiagnostics during(mlir::MLIRContext *context,
                                llvm::function_ref<void()> work);

  void append(const HeldDiagnostics &later) {
    llvm::append_range(held, later.held);
  }

  /// Hands the diagnostics to the context's handlers, in their order.
  void emit();

private:
  std::vector<std::shared_ptr<mlir::Diagnostic>> held;
};

} // namespace berth

#endif // BERTH_COMPILER_HELDDIAGNOSTICS_H
