// Gives each tensor that a loop carries a buffer of its own.
//
//   scf.yield %t, %t  ->  scf.yield %t, copy(%t)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_YIELDS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_YIELDS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround yielded-twice: upstream takes the tensors that a loop carries to
/// be apart, even if an iteration yields one of its own twice. A write to one
/// then shows in the other.
void separateYields(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_YIELDS_H
