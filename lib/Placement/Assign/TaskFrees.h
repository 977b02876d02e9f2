// A buffer that is made for a task needs no wait: the task can free it.

#ifndef BERTH_PLACEMENT_ASSIGN_TASKFREES_H
#define BERTH_PLACEMENT_ASSIGN_TASKFREES_H

#include "Analysis/PointsTo.h"
#include "Placement/Assign/StorageClass.h"

namespace berth {

/// Sets `isFreedByTask` in the choice of each buffer that escapes only to one
/// task, and that nothing else uses from then on.
void letTasksFreeTheirBuffers(const PointsTo &pointsTo,
                              llvm::MutableArrayRef<StorageChoice> choices);

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_TASKFREES_H
