// Runs a batch of dynamic size one item at a time. The buffers in between then
// have a static size, whatever the batch, and can be rewritten and tiled:
//
//   %t = memref.alloc(%n) : ?x64          scf.for %i = %c0 to %n step %c1
//   linalg.exp ins(%x) outs(%t)       =>    %t = memref.alloc() : 1x64
//   linalg.reduce ins(%t) outs(%y)          linalg.exp ins(%x_i) outs(%t)
//                                           linalg.reduce ins(%t) outs(%item)
//                                           memref.copy %item, %y_i

#ifndef BERTH_SCHEDULE_BATCH_BATCH_H
#define BERTH_SCHEDULE_BATCH_BATCH_H

#include "berth/Policy.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// Splits each batch where that saves memory, and returns whether it split any.
/// Each item starts each op and reads the weights again, which may add at most
/// `slowdown` times the nominal time. That time, for one item, is added to
/// `addedCycles`.
bool splitBatches(mlir::FunctionOpInterface function, const Policy &policy,
                  double slowdown, double &addedCycles);

} // namespace berth

#endif // BERTH_SCHEDULE_BATCH_BATCH_H
