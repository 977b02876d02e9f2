// Takes out the copies that bufferization and its guards make in vain. It runs
// at every level, since a loop that copies what it carries takes quadratic
// time.
//
//   %new = memref.alloc()
//   memref.copy %old, %new   // the last use of %old     ->  use(%old)
//   use(%new)

#ifndef BERTH_CONVERSION_BUFFERIZE_MOVES_H
#define BERTH_CONVERSION_BUFFERIZE_MOVES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Replaces each new buffer by the one that is copied into it, where the copy
/// is the last use of that. Code without branches or loops is left as it is,
/// unless `everywhere` is set.
void moveBuffers(mlir::ModuleOp module, bool everywhere);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_MOVES_H
