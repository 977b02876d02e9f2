// The questions that Berth puts to upstream's `ValueBoundsConstraintSet`. That
// takes more than linear time in the ops that it sees, so each question shows
// it only a few.

#ifndef BERTH_ANALYSIS_SIZES_VALUEBOUNDSQUERIES_H
#define BERTH_ANALYSIS_SIZES_VALUEBOUNDSQUERIES_H

#include "Analysis/Sizes/ValueOrDim.h"
#include "mlir/IR/AffineMap.h"

namespace berth {

/// A size is at least each result of `lower`, and at most each of `upper`.
/// Either map may be null.
struct AffineSizeBounds {
  mlir::AffineMap lower, upper;
  llvm::SmallVector<ValueOrDim> operands;
};

/// What the op that defines `size` says of it through `ValueBoundsOpInterface`.
/// No other op is asked.
AffineSizeBounds queryValueBounds(ValueOrDim size);

/// A constant that the index `size` is at most, by the relations among the few
/// affine ops before it. This bounds `min(i + 4, n) - i`, which no range does.
std::optional<int64_t> relationalMaximumOf(mlir::Value size);

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_VALUEBOUNDSQUERIES_H
