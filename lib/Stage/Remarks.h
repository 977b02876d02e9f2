// Says what stays in slow memory, and why.

#ifndef BERTH_STAGE_REMARKS_H
#define BERTH_STAGE_REMARKS_H

#include "Stage/Decision.h"

namespace berth::staging {

/// One remark for each array and reason.
void remarkOnSlowAccesses(const Nest &nest, const Decision &decision);

} // namespace berth::staging

#endif // BERTH_STAGE_REMARKS_H
