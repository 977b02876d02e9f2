// Carries out a decision: writes the tile loops, the buffers and the transfers.
//
//   for %i = 0 to 1024 {         for %t = 0 to 1024 step 256 {
//     %a[%i] += 1           =>     %buffer = memref.alloc() : memref<256xi32,
//     1>
//   }                              fetch %a[%t ...] into %buffer, and wait
//                                  for %i = %t to %t + 256 {
//                                    %buffer[%i - %t] += 1
//                                  }
//                                  write %buffer back, and wait
//                                }
//
// With multi-buffering, the tile loop is a software pipeline. No transfer is in
// flight from one of its steps to the next:
//
//   fetch tile 0, and wait
//   for %n = 0 to %steps {
//     start to fetch tile n + 1, and to write back tile n - 1
//     compute tile n
//     wait for both
//   }
//   write back the last tile, and wait

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_STAGINGREWRITE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_STAGINGREWRITE_H

#include "Transforms/AffineStaging/StagingDecision.h"
#include "berth/Policy.h"

namespace berth::staging {

/// Rewrites the ops of `model`, which is then out of date.
void applyStaging(const NestModel &model, const StagingDecision &decision,
                  const Policy &policy);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_STAGINGREWRITE_H
