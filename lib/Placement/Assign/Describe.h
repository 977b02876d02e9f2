// Describes a function and its buffers in the terms of the plan.

#ifndef BERTH_PLACEMENT_ASSIGN_DESCRIBE_H
#define BERTH_PLACEMENT_ASSIGN_DESCRIBE_H

#include "Placement/Analyse/FunctionAnalyses.h"
#include "Placement/Assign/StorageClass.h"
#include "Plan/Plan.h"

namespace berth {

/// Returns a plan with the function's name and the size of its results, and
/// with no buffers or arenas yet.
FunctionPlan describeFunction(const FunctionAnalyses &analyses);

/// Returns the entry for an owned `origin`, with no name, arena or offset yet.
PlannedBuffer describeBuffer(unsigned origin, const StorageChoice &choice,
                             const FunctionAnalyses &analyses);

/// Returns an entry for each sequence and each tape on the heap. Those free
/// their own blocks, but a plan that left them out would seem to have a bound.
std::vector<PlannedBuffer> describeHeapContainers(const FlowGraph &graph);

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_DESCRIBE_H
