// Erases the code that never runs, where upstream misreads it.

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_DEADCODE_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_DEADCODE_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Erases unreachable blocks, and affine and unsigned loops of no iterations.
void eraseDeadCode(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_DEADCODE_H
