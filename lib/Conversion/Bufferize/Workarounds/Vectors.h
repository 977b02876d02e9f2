// Ops on vector values that stock lowering refuses or gets wrong, as simpler
// ones.
//
//   vector.mask %m { vector.reduction <maximumf>, %v }
//   ->  vector.reduction <maximumf>, (arith.select %m, %v, -inf)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_VECTORS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_VECTORS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Rewrites those contractions, masked reductions, extractions and insertions.
void simplifyVectorOps(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_VECTORS_H
