// Places the retains and releases of reference-counted values, after Reinking,
// Xie, de Moura and Leijen, "Perceus: Garbage Free Reference Counting with
// Reuse".
//
//   %s = call @slots(%n)                %s = call @slots(%n)
//                                       call @retain(%s)
//   %t = call @erase(%s, %i)     =>     %t = call @erase(%s, %i)
//   %e = call @at(%s, %j)               %e = call @at(%s, %j)
//                                       call @release(%s)
//
// Each value holds one reference while it is live, and none after. A last use
// that consumes a reference gets the value's own, so that the count is 1
// exactly when nothing else can see a change.

#ifndef BERTH_CONVERSION_SEQUENCES_RUNTIME_REFCOUNTS_H
#define BERTH_CONVERSION_SEQUENCES_RUNTIME_REFCOUNTS_H

#include "mlir/IR/Builders.h"

namespace berth::sequence {

struct RefCountedValue {
  mlir::Value value;
  /// Further ops that need the value alive, such as the users of its views.
  llvm::ArrayRef<mlir::Operation *> borrowers;
  /// Whether a use takes over a reference.
  llvm::function_ref<bool(mlir::OpOperand &)> isConsumed;
  llvm::function_ref<void(mlir::OpBuilder &)> writeRetain, writeRelease;
};

/// Fails with an error if there is no place for a release.
mlir::LogicalResult insertRefCounts(const RefCountedValue &counted);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_RUNTIME_REFCOUNTS_H
