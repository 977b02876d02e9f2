// What one op does with a memref operand, read from the op's interfaces.

#ifndef BERTH_ANALYSIS_ACCESS_H
#define BERTH_ANALYSIS_ACCESS_H

#include "Analysis/FlowGraph.h"
#include "mlir/IR/BuiltinTypes.h"

namespace berth {

enum class Access {
  /// Leaves the bytes alone: a view, a branch, a question about the shape.
  None,
  /// May read the bytes, or may leave some as they were.
  Touch,
  /// Writes every element and reads none.
  Overwrite,
  Free,
  /// Puts the memref itself in memory.
  Store,
};

Access accessOf(mlir::OpOperand &use, const FlowGraph &graph);

/// What `memref` is a view of, through any number of views; or else itself.
mlir::Value stripViews(mlir::Value memref);

/// The first block of the region for whose run the stack buffer `alloca` lasts.
mlir::Block *scopeOfAlloca(mlir::Operation *alloca);

/// Whether an operand of `op` is a memref with elements of this type, so that
/// the op may load or store such a value.
bool takesMemRefOf(mlir::Operation *op, mlir::Type element);

/// Whether `value` is a memref whose elements are strided memrefs of data.
bool isTable(mlir::Value value);
bool loadsEntry(mlir::Operation *op);

inline bool isMemRef(mlir::Value value) {
  return mlir::isa<mlir::BaseMemRefType>(value.getType());
}

} // namespace berth

#endif // BERTH_ANALYSIS_ACCESS_H
