// Checks a plan against a budget, and explains a miss.

#ifndef BERTH_COMPILER_BUDGET_H
#define BERTH_COMPILER_BUDGET_H

#include "Plan/Plan.h"

namespace berth {

/// Whether the arena in the default memory space has a known size, and nothing
/// of unknown size or depth is on the heap, results apart.
bool isBounded(const FunctionPlan &function);

/// Returns the size of the arena in the default memory space, or 0.
int64_t arenaBytes(const FunctionPlan &function);

/// Fails with an error that names the buffers to blame if `function` misses
/// `budget`, and warns of buffers that the budget does not count. `function`
/// must have its callees' buffers. With `isRewritten`, no miss is called
/// proven.
mlir::LogicalResult checkBudget(const FunctionPlan &function, int64_t budget,
                                bool isRewritten, mlir::Location location);

} // namespace berth

#endif // BERTH_COMPILER_BUDGET_H
