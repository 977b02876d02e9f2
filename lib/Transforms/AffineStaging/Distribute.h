// Splits loops between the parts of their bodies, to make perfect nests of
// them.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_DISTRIBUTE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_DISTRIBUTE_H

#include "Transforms/AffineStaging/Nest.h"

namespace berth::staging {

/// Splits the loops that have `depth` loops around them, before and after each
/// inner loop, wherever dependences allow. Says whether it split one: the nest
/// is then out of date.
bool distribute(const Nest &nest, unsigned depth);

/// Where a loop carries one value that is then stored, keeps that value in the
/// element all along. Says whether it changed a loop: the nest is then out of
/// date.
bool storeAccumulators(const Nest &nest);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_DISTRIBUTE_H
