// Erases the code that never runs, where upstream misreads it.
//
//   %r = affine.for %i = 4 to 4 iter_args(%a = %x) { ... }  ->  %r is %x

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_DEADCODE_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_DEADCODE_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Erases unreachable blocks, and affine and unsigned loops of no iterations.
void eraseDeadCode(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_DEADCODE_H
