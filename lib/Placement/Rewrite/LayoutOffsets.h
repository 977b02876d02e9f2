// Moves a buffer within a memref of its own element type. The offset is then
// part of its type, and of the types of its views. By 16 elements:
//
//   %a : memref<8xf32>
//   %s = memref.subview %a[2] [4] [1] : memref<4xf32, strided<[1], offset: 2>>
//     =>
//   %a : memref<8xf32, strided<[1], offset: 16>>
//   %s = memref.subview %a[2] [4] [1] : memref<4xf32, strided<[1], offset: 18>>

#ifndef BERTH_PLACEMENT_REWRITE_LAYOUTOFFSETS_H
#define BERTH_PLACEMENT_REWRITE_LAYOUTOFFSETS_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"

namespace berth {

/// Whether each op that uses `buffer`, or a view of it, takes any offset.
bool acceptsLayoutOffset(mlir::Value buffer);

/// Returns `type` with `elements` added to its offset. The layout is the
/// identity if it can be.
mlir::MemRefType addLayoutOffset(mlir::MemRefType type, int64_t elements);

/// Updates the views of `buffer`, whose own type has that offset already.
void addLayoutOffsetToViews(mlir::Value buffer, int64_t elements);

} // namespace berth

#endif // BERTH_PLACEMENT_REWRITE_LAYOUTOFFSETS_H
