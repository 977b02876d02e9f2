// Finds the runs of ops in which each item of a batch is worked out by itself.
//
// Invariant: a run writes only buffers that it allocates, and nothing else
// touches those, or writes what it has read, before its end. So all of it may
// wait for its last op, and go through the items in any order.

#ifndef BERTH_SCHEDULE_BATCH_RUNS_H
#define BERTH_SCHEDULE_BATCH_RUNS_H

#include "Schedule/Batch/Rows.h"
#include "llvm/ADT/SetVector.h"

namespace berth::batch {

struct Run {
  explicit Run(mlir::Value size) : rows(size) {}

  Rows rows;
  /// The buffers of dynamic size that it allocates.
  llvm::SetVector<mlir::Value> buffers;
  /// The linalg ops and copies that go through the batch.
  std::vector<mlir::Operation *> ops;
  /// Those among them, and just before, that use only static shapes.
  std::vector<mlir::Operation *> others;
};

bool isStatic(mlir::Value memref);
/// The memrefs that `op` uses, in its body too.
llvm::SmallVector<mlir::Value> memRefsOf(mlir::Operation *op);
/// Those that a linalg op or a copy writes.
llvm::SmallVector<mlir::Value> targetsOf(mlir::Operation *op);

/// The first run from `next` on, which is left at the op after it.
std::optional<Run> findRun(mlir::Operation *&next);

} // namespace berth::batch

#endif // BERTH_SCHEDULE_BATCH_RUNS_H
