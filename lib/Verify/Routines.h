// Tells apart the routines that count the cells of sequences and tapes.

#ifndef BERTH_VERIFY_ROUTINES_H
#define BERTH_VERIFY_ROUTINES_H

#include "Plan/Marks.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth::verify {

/// Whether `op` is a routine, or a call of one, whose name goes on with `verb`
/// after its container's, as "berth.seq.release_box" does with "release".
inline bool isRoutine(mlir::Operation *op, llvm::StringRef verb) {
  if (!op->hasAttr(marks::counted))
    return false;
  llvm::StringRef name;
  if (auto call = mlir::dyn_cast<mlir::func::CallOp>(op))
    name = call.getCallee();
  else if (auto function = mlir::dyn_cast<mlir::func::FuncOp>(op))
    name = function.getName();
  return name.consume_front("berth.") &&
         name.split('.').second.starts_with(verb);
}

} // namespace berth::verify

#endif // BERTH_VERIFY_ROUTINES_H
