// Erases the ops that placement has made unnecessary.
//
//   %same = arith.cmpi eq, %p, %q
//   scf.if %same {                   =>    (nothing)
//     memref.dealloc %a
//   }

#ifndef BERTH_PLACEMENT_REWRITE_ERASE_H
#define BERTH_PLACEMENT_REWRITE_ERASE_H

#include "mlir/IR/Operation.h"

namespace berth {

/// Erases `frees`, and the conditionals and values that only served them.
void eraseFrees(llvm::ArrayRef<mlir::Operation *> frees);

/// Erases the ops within `root` that compute an integer that is never used.
void eraseUnusedArithmetic(mlir::Operation *root);

} // namespace berth

#endif // BERTH_PLACEMENT_REWRITE_ERASE_H
