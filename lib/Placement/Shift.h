// Moves a buffer within a memref of its own element type. The offset is then
// part of its type, and of the types of its views.

#ifndef BERTH_PLACEMENT_SHIFT_H
#define BERTH_PLACEMENT_SHIFT_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"

namespace berth {

/// Whether each op that uses `buffer`, or a view of it, takes any offset.
bool canShift(mlir::Value buffer);

/// `type`, with `elements` added to its offset. The layout is the identity if
/// it can be.
mlir::MemRefType shifted(mlir::MemRefType type, int64_t elements);

/// Brings the views of `buffer` up to date, once its type has been shifted.
void shiftViews(mlir::Value buffer, int64_t elements);

} // namespace berth

#endif // BERTH_PLACEMENT_SHIFT_H
