// Finds what to stage: runs of affine nests and linalg ops that follow each
// other directly, so that data can stay in the scratchpad from one to the next.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_RUNS_H
#define BERTH_TRANSFORMS_AFFINESTAGING_RUNS_H

#include "Analysis/Program.h"
#include "Transforms/AffineStaging/Nest.h"

namespace berth::staging {

struct Run {
  llvm::SmallVector<mlir::Operation *, 2> nests;
  Ceilings ceilings;
};

/// Moves out of their way the pure ops between nests, and the allocations of up
/// to `capacity` bytes. A nest that cannot have the scratchpad gets a remark.
std::vector<Run> findRuns(const Program &program, int64_t capacity);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_RUNS_H
