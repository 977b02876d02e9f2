// Takes out the copies that bufferization makes for the sake of control flow.

#ifndef BERTH_BUFFERIZE_MOVES_H
#define BERTH_BUFFERIZE_MOVES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Where a copy into a new buffer is the last use of the original, the original
/// serves instead. Code without branches or loops is left as it is.
void moveBuffers(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_BUFFERIZE_MOVES_H
