// Gives each linalg op the loop order of its kernel. This is the last step of
// scheduling. It runs at the start of lowering, at every level, so that planned
// MLIR keeps its named ops, and it asks the same `selectKernel` as the tile
// search did.
//
//   linalg.matmul ins(%a, %b) outs(%c)     // loops m, n, k
//   =>
//   linalg.generic ins(%a, %b) outs(%c)    // loops m, k, n
//     iterator_types = ["parallel", "reduction", "parallel"]

#ifndef BERTH_SCHEDULE_LOOPORDER_H
#define BERTH_SCHEDULE_LOOPORDER_H

#include "mlir/IR/BuiltinOps.h"

namespace berth::schedule {

/// Interchanges the loops of each linalg op whose kernel asks for that. An op
/// whose output may overlap another operand is left alone.
void orderLoops(mlir::ModuleOp module);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_LOOPORDER_H
