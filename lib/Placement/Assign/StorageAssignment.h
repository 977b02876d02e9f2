// Decides which buffers of a function go in an arena, which Berth frees and
// where, and which it must leave alone.
//
// Each buffer starts with the best storage class that it could have by itself.
// Sharing a value or a free with another buffer can only demote it, from
// `Arena` to `Heap` to `Unmanaged`, so the rounds end.

#ifndef BERTH_PLACEMENT_ASSIGN_STORAGEASSIGNMENT_H
#define BERTH_PLACEMENT_ASSIGN_STORAGEASSIGNMENT_H

#include "Placement/Deallocate/Deallocations.h"

namespace berth {

struct StorageAssignment {
  /// The storage class of each origin.
  std::vector<StorageChoice> choices;
  /// The frees of the heap buffers.
  std::vector<DeallocationGroup> deallocations;
  /// The program's own frees that those, or the arena, replace.
  llvm::SetVector<mlir::Operation *> replacedFrees;
};

StorageAssignment assignStorage(const FunctionAnalyses &analyses);

/// Returns the allocation of `origin` if Berth manages it and can reserve room
/// for it on entry, and otherwise null.
mlir::memref::AllocOp placeableAllocOf(unsigned origin,
                                       const FunctionAnalyses &analyses,
                                       const StorageAssignment &assignment);

/// Emits a remark for each buffer that stays on the heap and has a fix-it hint.
void remarkOnHeapBuffers(const FunctionAnalyses &analyses,
                         const StorageAssignment &assignment);

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_STORAGEASSIGNMENT_H
