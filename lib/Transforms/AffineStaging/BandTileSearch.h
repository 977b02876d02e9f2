// Searches for the cheapest tiling of a band that fits the scratchpad.
//
// For each of a few loop orders and kinds of multi-buffering, the tiles start
// at their smallest and grow greedily, by the gain for each further byte. The
// best sizes are then improved by changing two at a time.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_BANDTILESEARCH_H
#define BERTH_TRANSFORMS_AFFINESTAGING_BANDTILESEARCH_H

#include "Transforms/AffineStaging/BandEvaluator.h"

namespace berth::staging {

/// Returns none if `groups` of `band` do not fit together.
std::optional<BandTiling> searchBandTiling(LoopBand &band,
                                           llvm::ArrayRef<unsigned> groups,
                                           ScratchpadCapacity capacity);

/// Whether `cost` is below `other` by more than rounding.
inline bool isCheaper(double cost, double other) {
  return cost < other * (1 - 1e-9);
}

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_BANDTILESEARCH_H
