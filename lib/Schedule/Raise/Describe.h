// Reads one op on memrefs as a node.

#ifndef BERTH_SCHEDULE_RAISE_DESCRIBE_H
#define BERTH_SCHEDULE_RAISE_DESCRIBE_H

#include "Schedule/Graph/Graph.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace berth::schedule {

/// The `tensor` of each use is an index into `roots`.
struct Description {
  Node node;
  /// A scalar, or the memref that the positions of a use are counted in.
  llvm::SmallVector<mlir::Value> roots;
};

/// None unless `op` is a copy or a linalg op, on static shapes in the default
/// memory space, and does nothing but load, compute and assert.
std::optional<Description> describe(mlir::Operation *op,
                                    const mlir::DataLayout &layout);

/// Whether `op` makes a view that shares the positions of its operand.
bool isPlainView(mlir::Operation *op);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_DESCRIBE_H
