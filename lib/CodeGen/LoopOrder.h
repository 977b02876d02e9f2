// Orders the loops of linalg ops so that the innermost one vectorizes.
//
// A sum of floats cannot be vectorized along itself without changing its bits.
// So a parallel loop goes innermost, where many sums advance together. The
// loops that are not parallel keep their order, and so each sum keeps its own.

#ifndef BERTH_CODEGEN_LOOPORDER_H
#define BERTH_CODEGEN_LOOPORDER_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Leaves alone an op whose output may overlap another operand.
void orderLoops(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_LOOPORDER_H
