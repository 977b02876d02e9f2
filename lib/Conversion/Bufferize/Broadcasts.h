// Takes out the run-time broadcasts of TOSA's lowering that cannot do anything.

#ifndef BERTH_CONVERSION_BUFFERIZE_BROADCASTS_H
#define BERTH_CONVERSION_BUFFERIZE_BROADCASTS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// For each dynamic dimension of each operand, the lowering writes "if its size
/// is 1, copy it out to the largest operand's size". Where all the sizes are
/// the same value, that is a copy of the operand as it is.
void removeIdleBroadcasts(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_BROADCASTS_H
