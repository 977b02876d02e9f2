// Carries out a decision: writes the tile loops, the buffers and the transfers.
//
// With double buffering, step n starts to fetch tile n + 1 and to write back
// tile n - 1, computes tile n, and then waits for both. The first fetch comes
// before the loop and the last write-back after it. So no transfer is in flight
// from one step to the next.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_REWRITE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_REWRITE_H

#include "Transforms/AffineStaging/Decision.h"
#include "berth/Policy.h"

namespace berth::staging {

void rewrite(const Nest &nest, const Decision &decision, const Policy &policy);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_REWRITE_H
