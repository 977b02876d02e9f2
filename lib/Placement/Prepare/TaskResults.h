// A buffer that a task makes and yields would have no owner once the task ends.
// The task runs once, so the buffer may as well be made before it:
//
//   %t, %v = async.execute {          %m = memref.alloc()
//     %m = memref.alloc()        =>   %t, %v = async.execute {
//     async.yield %m                    async.yield %m
//   }                                 }

#ifndef BERTH_PLACEMENT_PREPARE_TASKRESULTS_H
#define BERTH_PLACEMENT_PREPARE_TASKRESULTS_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// Moves each such allocation out of one task. Returns whether there were any.
bool hoistTaskResults(const FunctionAnalyses &analyses,
                      const StorageAssignment &);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_TASKRESULTS_H
