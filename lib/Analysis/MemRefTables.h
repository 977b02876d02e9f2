// Memref tables: memrefs whose elements, the *entries*, are memrefs themselves.
// `PointsTo` follows a buffer into a table and out again if it sees every store
// and load of an entry. A buffer that goes into any other table escapes.

#ifndef BERTH_ANALYSIS_MEMREFTABLES_H
#define BERTH_ANALYSIS_MEMREFTABLES_H

#include "Analysis/OriginSet.h"
#include "mlir/IR/Value.h"

namespace berth {

class PointsTo;

/// A table that the function allocates and that `PointsTo` can follow.
/// Allocations that one value may refer to count as one table.
struct MemRefTable {
  llvm::SmallVector<mlir::Value, 1> allocations;
  /// Whether an allocation is carried out of its scope, as round a loop.
  bool moves = false;
  /// The values that keep the table alive: its allocations or, if it moves, all
  /// that may refer to it. Each value has all the entries of one allocation.
  llvm::SmallVector<mlir::Value, 1> owners;
  /// The stores, whose first operand is the entry, in the order of points.
  llvm::SmallVector<mlir::Operation *> stores;
  /// The loads, in the order of points.
  llvm::SmallVector<mlir::Operation *> loads;
  /// Whether the entries are only views of buffers that outlast the table. What
  /// is loaded then borrows from those buffers.
  bool holdsViews = false;
};

/// Whether the function may change, keep or free the entries of the argument
/// whose origin is `argument`. `freed` is `pointsTo.freedOrigins()`.
bool mayTakeEntries(unsigned argument, const PointsTo &pointsTo,
                    const OriginSet &freed);

} // namespace berth

#endif // BERTH_ANALYSIS_MEMREFTABLES_H
