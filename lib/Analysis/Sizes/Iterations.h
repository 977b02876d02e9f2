// How often the regions of a loop can run.

#ifndef BERTH_ANALYSIS_SIZES_ITERATIONS_H
#define BERTH_ANALYSIS_SIZES_ITERATIONS_H

#include "Analysis/Sizes/Limits.h"

namespace berth {

/// The most times that `body` runs in one run of its op: an `scf.for`, an
/// `affine.for`, or an `scf.while` that counts up to a bound.
std::optional<int64_t> maxIterationsOf(mlir::Region &body, Limits &limits);

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_ITERATIONS_H
