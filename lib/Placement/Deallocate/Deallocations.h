// Finds where each heap buffer is freed: where its last owner dies.
//
// Whether a dying owner is the last is mostly plain from the program. Where it
// is not, the free is guarded by comparing its address with those of its
// *retained* memrefs, as `bufferization.dealloc` does: the owners that live on
// and may have the same buffer, the memref tables that may hold it, and the
// buffers that it may refer to but must not free. Only where addresses cannot
// tell does a value of OwnershipValues.h travel with the owner. No signature
// changes.

#ifndef BERTH_PLACEMENT_DEALLOCATE_DEALLOCATIONS_H
#define BERTH_PLACEMENT_DEALLOCATE_DEALLOCATIONS_H

#include "Placement/Analyse/FunctionAnalyses.h"
#include "Placement/Assign/StorageClass.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace berth {

/// A place in the code at which owners die, and their frees are inserted.
struct DeallocationPoint {
  enum class Kind { BlockStart, After, Before, Edge };

  Kind kind = Kind::After;
  /// The block, for `BlockStart`.
  mlir::Block *block = nullptr;
  /// The op, for the other kinds.
  mlir::Operation *op = nullptr;
  /// The number of the successor of `op`, for `Edge`.
  unsigned successor = 0;
};

/// A free of the buffer of `owner`, unless at run time that buffer is retained.
struct Deallocation {
  bool comparesAddresses() const {
    return !retained.empty() || !retainedGlobals.empty() ||
           !retainedTables.empty();
  }

  mlir::Value owner;
  llvm::SmallSetVector<mlir::Value, 1> retained;
  llvm::SmallVector<mlir::memref::GlobalOp, 0> retainedGlobals;
  /// The memref tables of which each entry is retained.
  llvm::SmallSetVector<mlir::Value, 1> retainedTables;
  /// Whether an ownership indicator has to say that the buffer is Berth's to
  /// free at all.
  bool needsIndicator = false;
  /// Whether a view may have offset one of the pointers to compare, so that the
  /// base pointers have to be carried along.
  bool needsBasePointers = false;
};

/// The frees at one point, in their order.
struct DeallocationGroup {
  DeallocationPoint point;
  llvm::SmallVector<Deallocation, 1> deallocations;
};

struct FoundDeallocations {
  /// The frees, in the order of program points. They hold only if `unfreeable`
  /// is empty.
  std::vector<DeallocationGroup> groups;
  /// The origins for which no free is safe, each with its new storage class.
  llvm::MapVector<unsigned, StorageChoice> unfreeable;
};

/// Finds the frees for the buffers of the `heap` origins. `withIndicator` are
/// the owners that have an ownership indicator.
FoundDeallocations
findDeallocations(const FunctionAnalyses &analyses, const OriginSet &heap,
                  const llvm::DenseSet<mlir::Value> &withIndicator);

} // namespace berth

#endif // BERTH_PLACEMENT_DEALLOCATE_DEALLOCATIONS_H
