// Lists what a decision leaves in slow memory, and why.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_SLOWACCESSES_H
#define BERTH_TRANSFORMS_AFFINESTAGING_SLOWACCESSES_H

#include "Transforms/AffineStaging/StagingDecision.h"

namespace berth::staging {

struct SlowAccess {
  mlir::Location location;
  /// A sentence that names the op and the reason.
  std::string message;
};

/// Returns an entry for each barrier that uses a memref, and for the first
/// unstaged access of each array and reason, in the order of the text.
std::vector<SlowAccess> findSlowAccesses(const NestModel &model,
                                         const StagingDecision &decision);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_SLOWACCESSES_H
