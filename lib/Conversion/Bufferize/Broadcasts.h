// Removes the run-time broadcasts of TOSA's lowering that cannot do anything.
//
// For each dynamic dimension of each operand, that lowering writes "if its size
// is 1, copy it out to the size of the largest operand". Where all those sizes
// are equal, the copy is the operand as it is.
//
//   %r = scf.if %isOne {
//     %e = tensor.empty(%largest)
//     %b = linalg.generic ins(%a) outs(%e)     =>     use(%a)
//     scf.yield %b
//   } else { scf.yield %a }
//   use(%r)

#ifndef BERTH_CONVERSION_BUFFERIZE_BROADCASTS_H
#define BERTH_CONVERSION_BUFFERIZE_BROADCASTS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

void removeIdleBroadcasts(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_BROADCASTS_H
