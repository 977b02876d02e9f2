// Whether a plan keeps the promise of a budget, and if not, why.

#ifndef BERTH_COMPILER_BUDGET_H
#define BERTH_COMPILER_BUDGET_H

#include "Plan/Plan.h"

namespace berth {

/// Whether the arena in the default memory space has a known size, and nothing
/// of unknown size or depth is on the heap, results apart.
bool isBounded(const FunctionPlan &function);

/// Of the arena in the default memory space.
int64_t arenaBytes(const FunctionPlan &function);

/// `function` must have its callees' buffers. With `rewritten`, no size is
/// proven least.
mlir::LogicalResult checkBudget(const FunctionPlan &function, int64_t budget,
                                bool rewritten, mlir::Location location);

} // namespace berth

#endif // BERTH_COMPILER_BUDGET_H
