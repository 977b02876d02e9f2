// Finds the greatest value of a size expression whose symbols are bounded.

#ifndef BERTH_ANALYSIS_SIZES_STATEDMAXIMUM_H
#define BERTH_ANALYSIS_SIZES_STATEDMAXIMUM_H

#include "Analysis/Sizes/SizeExpr.h"

namespace berth {

/// A constant that `expr` is at most when each symbol is from 0 to its entry in
/// `maxima`, leaving out values from `impossibleSize` on. There is none if
/// `expr` has no symbol, or one without an entry, or if the search takes long.
std::optional<int64_t>
searchMaximum(SizeExpr expr, const llvm::DenseMap<ValueOrDim, int64_t> &maxima);

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_STATEDMAXIMUM_H
