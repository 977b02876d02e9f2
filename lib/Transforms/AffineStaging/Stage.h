// Makes affine nests and linalg ops compute from a scratchpad, which DMA fills
// and empties. Its buffers and tags are ordinary allocations, left for Place.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_STAGE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_STAGE_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Why nothing was staged.
struct Shortfall {
  /// The nest that needs the least, and how much that is.
  mlir::Location location;
  int64_t bytes = 0;
};

/// The buffers and tags that are live at once take at most `capacity` bytes,
/// each rounded up to its alignment. What stays in slow memory gets a remark.
/// There is a shortfall if nothing is staged, and more room would change that.
std::optional<Shortfall> stage(mlir::ModuleOp module, const Policy &policy,
                               int64_t capacity);

} // namespace berth

#endif // BERTH_TRANSFORMS_AFFINESTAGING_STAGE_H
