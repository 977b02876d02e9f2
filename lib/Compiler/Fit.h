// Runs the search on a module, and leaves there the program that it chose.

#ifndef BERTH_COMPILER_FIT_H
#define BERTH_COMPILER_FIT_H

#include "Compiler/Evaluator.h"

namespace berth {

/// Leaves the planned program. Fails if that misses the budget or the
/// scratchpad's capacity.
mlir::LogicalResult fit(const SearchInput &input, PlanningOutcome &outcome);

/// Leaves the program on memrefs, with no tape and not planned. It has the
/// checkpoints that `fit` would choose; a missed budget is left for that to
/// report.
mlir::LogicalResult lowerTapesToFit(const SearchInput &input);

} // namespace berth

#endif // BERTH_COMPILER_FIT_H
