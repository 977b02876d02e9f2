// Makes affine nests and linalg ops compute from a scratchpad, a small fast
// memory that DMA fills and empties. StagingRewrite.h shows the IR that
// results. Its buffers and tags are ordinary allocations, which placement plans
// later.
//
//   find      SiblingNests, NestEligibility
//   analyse   NormalizedClone, NestModel, AliasGuard; then Dependences,
//             ReferenceGroups and Footprint for each part that is tried
//   decide    StagingSearch, and BandTileSearch for each band
//   rewrite   StagingRewrite, StagedTile

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_STAGE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_STAGE_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// Says that no nest fits the scratchpad, and which is the nearest to fitting.
struct ScratchpadShortfall {
  mlir::Location location;
  /// The least capacity at which that nest is staged.
  int64_t bytes = 0;
};

/// Stages the nests of `module`. The buffers and tags that are live at once
/// take at most `capacity` bytes, each rounded up to its alignment. What stays
/// in slow memory gets a remark. Returns a shortfall if nothing is staged, and
/// a larger scratchpad would change that.
///
/// `bounds` are those of the arguments of `entry`, as `checkedEntry` has
/// accepted them. If a buffer may be sized by them, `entry` asserts them.
std::optional<ScratchpadShortfall> stage(mlir::ModuleOp module,
                                         const Policy &policy, int64_t capacity,
                                         mlir::FunctionOpInterface entry = {},
                                         llvm::ArrayRef<Bound> bounds = {});

/// Prints what `stage` would decide. It may move pure ops of `module`.
void printStaging(llvm::raw_ostream &out, mlir::ModuleOp module,
                  const Policy &policy, int64_t capacity,
                  mlir::FunctionOpInterface entry = {},
                  llvm::ArrayRef<Bound> bounds = {});

} // namespace berth

#endif // BERTH_TRANSFORMS_AFFINESTAGING_STAGE_H
