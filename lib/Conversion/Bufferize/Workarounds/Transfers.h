// Rewrites the ops that move data and that stock lowering refuses or gets
// wrong.
//
//   memref.copy %strided, %to : memref<4xi96>  ->  linalg.copy ins(%strided)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_TRANSFERS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_TRANSFERS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround odd-width-copy: stock lowering tells the run-time copy that an
/// `i96` has 12 bytes, where LLVM gives it 16. So a copy of elements whose size
/// is no power of two becomes a loop, unless it is contiguous.
void expandOddCopies(mlir::ModuleOp module);

/// Workaround transfer-in-loop: stock lowering stages a vector transfer of
/// several dimensions on the stack, anew in each iteration of a loop. This
/// lowers those transfers now: to rows if they are few, and else through a
/// buffer that placement then takes over.
void unstageVectorTransfers(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_TRANSFERS_H
