// Takes out of a program what placement has left without a purpose.

#ifndef BERTH_PLACEMENT_ERASE_H
#define BERTH_PLACEMENT_ERASE_H

#include "mlir/IR/Operation.h"

namespace berth {

/// Also erases the conditionals and the values that are left without a purpose.
void eraseFrees(llvm::ArrayRef<mlir::Operation *> frees);

void eraseUnusedArithmetic(mlir::Operation *root);

/// Stock lowering fails on a `memref.alloca_scope` that has control flow or
/// yields a memref. Such a one goes, unless it still has a stack buffer.
void eraseIdleScopes(mlir::Operation *root);

} // namespace berth

#endif // BERTH_PLACEMENT_ERASE_H
