// Runs a batch of dynamic size one item at a time. What is in between then has
// a static size, whatever the batch, and can be rewritten and tiled.

#ifndef BERTH_SCHEDULE_BATCH_BATCH_H
#define BERTH_SCHEDULE_BATCH_BATCH_H

#include "berth/Policy.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// Each item starts each op and reads the weights again, which may add `slack`
/// times the time. That time, for one item, is added to `spent`. Says whether
/// it changed the function.
bool splitBatches(mlir::FunctionOpInterface function, const Policy &policy,
                  double slack, double &spent);

} // namespace berth

#endif // BERTH_SCHEDULE_BATCH_BATCH_H
