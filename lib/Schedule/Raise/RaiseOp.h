// Raises one op on memrefs to a node. Views are folded into the access maps:
//
//   %v = memref.subview %a[2, 0] [2, 8] [1, 1]
//   linalg.exp ins(%v) outs(%y)       =>   %y[8*d0 + d1] <- %a[16 + 8*d0 + d1]

#ifndef BERTH_SCHEDULE_RAISE_RAISEOP_H
#define BERTH_SCHEDULE_RAISE_RAISEOP_H

#include "Schedule/Graph/TensorGraph.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace berth::schedule {

/// A node that is in no graph yet. The `tensor` of each access is an index into
/// `roots`.
struct RaisedOp {
  /// Returns the root of `access`; null for a `linalg.index`.
  mlir::Value rootOf(const TensorAccess &access) const {
    return access.tensor == none ? mlir::Value() : roots[access.tensor];
  }

  GraphNode node;
  /// Each is a scalar, or the memref in which an access counts its elements.
  llvm::SmallVector<mlir::Value> roots;
};

/// Raises `op` if it is a copy or a linalg op, on static shapes in the default
/// memory space, that does nothing but load, compute and assert. Otherwise it
/// sets `refusal`, if that is given.
std::optional<RaisedOp> raiseOp(mlir::Operation *op,
                                const mlir::DataLayout &layout,
                                RefusalText *refusal = nullptr);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_RAISEOP_H
