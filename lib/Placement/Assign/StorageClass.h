// The storage class of a buffer says where its bytes come from, and who frees
// them.

#ifndef BERTH_PLACEMENT_ASSIGN_STORAGECLASS_H
#define BERTH_PLACEMENT_ASSIGN_STORAGECLASS_H

#include "Analysis/OriginSet.h"
#include "mlir/IR/Operation.h"

#include <string>

namespace berth {

enum class StorageClass {
  /// The function does not own the buffer: an argument, a global, the stack.
  Borrowed,
  /// A part of the function's arena.
  Arena,
  /// On the heap, and freed by Berth.
  Heap,
  /// On the heap, with whatever frees the program has for it.
  Unmanaged,
};

/// The storage class of the buffers of one origin, and why they have it.
struct StorageChoice {
  /// Whether Berth decides when the buffer's bytes are given back.
  bool isManaged() const {
    return storage == StorageClass::Arena || storage == StorageClass::Heap;
  }

  StorageClass storage = StorageClass::Borrowed;
  std::string reason;
  /// The op that `reason` speaks of, if that is not the allocation.
  mlir::Operation *cause = nullptr;
  /// What the user could change to get the buffer off the heap. Empty if the
  /// buffer is where it should be.
  std::string fixItHint = {};
  /// Whether an unmanaged buffer is freed by `cause`, a task that is its last
  /// user.
  bool isFreedByTask = false;
};

/// Returns the origins with the storage class `Heap`, given a choice for each.
inline OriginSet heapOriginsOf(llvm::ArrayRef<StorageChoice> choices) {
  OriginSet heap;
  for (auto [origin, choice] : llvm::enumerate(choices))
    if (choice.storage == StorageClass::Heap)
      heap.set(origin);
  return heap;
}

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_STORAGECLASS_H
