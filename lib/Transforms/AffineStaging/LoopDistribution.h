// Distributes loops over the parts of their bodies, to make perfect nests that
// can be tiled as one band.
//
//   for %i {                         for %i { %c[%i] = 0 }
//     %c[%i] = 0                =>   for %i {
//     for %k { %c[%i] += ... }         for %k { %c[%i] += ... }
//   }                                }

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_LOOPDISTRIBUTION_H
#define BERTH_TRANSFORMS_AFFINESTAGING_LOOPDISTRIBUTION_H

#include "Transforms/AffineStaging/NestModel.h"

namespace berth::staging {

/// Splits each loop at `depth` before and after each of its inner loops,
/// wherever dependences allow. Returns whether it split one; `model` is then
/// out of date.
bool distributeLoopsAt(const NestModel &model, unsigned depth);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_LOOPDISTRIBUTION_H
