// Keeps the accumulator of an inner loop in the element that it is stored to at
// the end. The loop then carries no value, so the loop around it can be
// distributed.
//
//   %sum = for %k iter_args(%s = %zero) {       %c[%i] = %zero
//     yield %s + ...                       =>   for %k {
//   }                                             %c[%i] = %c[%i] + ...
//   %c[%i] = %sum                               }

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_ACCUMULATORSTOMEMORY_H
#define BERTH_TRANSFORMS_AFFINESTAGING_ACCUMULATORSTOMEMORY_H

#include "Transforms/AffineStaging/NestModel.h"

namespace berth::staging {

/// Returns whether it changed a loop; `model` is then out of date.
bool moveAccumulatorsToMemory(const NestModel &model);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_ACCUMULATORSTOMEMORY_H
