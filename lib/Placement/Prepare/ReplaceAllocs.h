// Replaces the allocations for which a preparation step has found another
// place.
//
//   %a = memref.alloc(); use(%a); memref.dealloc %a  ->  use(%replacement)

#ifndef BERTH_PLACEMENT_PREPARE_REPLACEALLOCS_H
#define BERTH_PLACEMENT_PREPARE_REPLACEALLOCS_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// An origin, and the memref that is to stand for its allocation.
using AllocReplacement = std::pair<unsigned, mlir::Value>;

/// Erases the allocations of `replacements`, and the program's frees of them.
void replaceAllocs(llvm::ArrayRef<AllocReplacement> replacements,
                   const PointsTo &pointsTo,
                   const StorageAssignment &assignment);

/// Has the users of each `memref.dim` of `buffer` use its dynamic `sizes`
/// instead. An affine bound may ask an allocation for its size, but not every
/// view that replaces one.
void forwardDynamicSizes(mlir::TypedValue<mlir::MemRefType> buffer,
                         mlir::ValueRange sizes);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_REPLACEALLOCS_H
