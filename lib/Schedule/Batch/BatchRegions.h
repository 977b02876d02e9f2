// Finds *batch regions*: runs of ops that compute each item of a batch without
// the others.
//
// Invariant: a region writes only buffers that it allocates, and nothing else
// touches those, or writes what it has read, before its end. So all of it may
// wait for its last op, and go through the items in any order.

#ifndef BERTH_SCHEDULE_BATCH_BATCHREGIONS_H
#define BERTH_SCHEDULE_BATCH_BATCHREGIONS_H

#include "Schedule/Batch/BatchRows.h"
#include "llvm/ADT/SetVector.h"

namespace berth::batch {

struct BatchRegion {
  BatchRegion(SymbolicSizes &sizes, mlir::Value size) : rows(sizes, size) {}

  BatchRows rows;
  /// The buffers of dynamic size that the region allocates.
  llvm::SetVector<mlir::Value> buffers;
  /// The linalg ops and copies that go through the batch.
  std::vector<mlir::Operation *> ops;
  /// The ops among those, and just before them, that use only static shapes.
  std::vector<mlir::Operation *> staticOps;
};

bool hasStaticShape(mlir::Value memref);
/// Returns the memrefs that `op` uses, in its body too.
llvm::SmallVector<mlir::Value> memRefsOf(mlir::Operation *op);
/// Returns the memrefs that a linalg op or a copy writes.
llvm::SmallVector<mlir::Value> outputsOf(mlir::Operation *op);

/// Returns the first region from `next` on, and moves `next` past it.
std::optional<BatchRegion> findBatchRegion(SymbolicSizes &sizes,
                                           mlir::Operation *&next);

} // namespace berth::batch

#endif // BERTH_SCHEDULE_BATCH_BATCHREGIONS_H
