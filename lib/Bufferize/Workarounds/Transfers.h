// Rewrites the ops that move data and that stock lowering refuses or gets
// wrong.

#ifndef BERTH_BUFFERIZE_WORKAROUNDS_TRANSFERS_H
#define BERTH_BUFFERIZE_WORKAROUNDS_TRANSFERS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround odd-width-copy: MLIR's run-time copy takes an `i24` for three
/// bytes, where LLVM gives it four. So a copy of such elements becomes a loop,
/// unless it is contiguous.
void expandOddCopies(mlir::ModuleOp module);

/// Workaround transfer-in-loop: stock lowering stages a vector transfer of
/// several dimensions on the stack, anew in each iteration of a loop. This
/// lowers those transfers now: to rows if they are few, and else through a
/// buffer that placement then takes over.
void unstageVectorTransfers(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_BUFFERIZE_WORKAROUNDS_TRANSFERS_H
