// Places the retains and releases of counted values, after Reinking, Xie, de
// Moura and Leijen, "Perceus: Garbage Free Reference Counting with Reuse".
//
// Invariant: each value has one count while it is live, and none after. A use
// that consumes a count is given the value's own if it is the last, so that the
// count is 1 exactly when nothing else can see a change.

#ifndef BERTH_CONVERSION_SEQUENCES_COUNTS_H
#define BERTH_CONVERSION_SEQUENCES_COUNTS_H

#include "mlir/IR/Builders.h"

namespace berth::sequence {

struct Counted {
  mlir::Value value;
  /// Further ops that need it alive, such as the users of its views.
  llvm::ArrayRef<mlir::Operation *> borrowers;
  llvm::function_ref<bool(mlir::OpOperand &)> isConsumed;
  llvm::function_ref<void(mlir::OpBuilder &)> retain, release;
};

/// Fails if there is no place for a release.
mlir::LogicalResult count(const Counted &counted);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_COUNTS_H
