// Reads one op on memrefs as a node.

#ifndef BERTH_SHRINK_LIFT_DESCRIBE_H
#define BERTH_SHRINK_LIFT_DESCRIBE_H

#include "Shrink/Graph/Graph.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace berth::graph {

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

} // namespace berth::graph

#endif // BERTH_SHRINK_LIFT_DESCRIBE_H
