// Says what stays in slow memory, and why.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_REMARKS_H
#define BERTH_TRANSFORMS_AFFINESTAGING_REMARKS_H

#include "Transforms/AffineStaging/Decision.h"

namespace berth::staging {

/// One remark for each array and reason.
void remarkOnSlowAccesses(const Nest &nest, const Decision &decision);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_REMARKS_H
