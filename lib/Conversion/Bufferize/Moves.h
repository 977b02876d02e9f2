// Takes out the copies that bufferization and its guards make in vain.

#ifndef BERTH_CONVERSION_BUFFERIZE_MOVES_H
#define BERTH_CONVERSION_BUFFERIZE_MOVES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Where a copy into a new buffer is the last use of the original, the original
/// serves instead. Code without branches or loops is left as it is, unless
/// `everywhere` is set.
void moveBuffers(mlir::ModuleOp module, bool everywhere);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_MOVES_H
