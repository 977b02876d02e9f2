// Constant distances in bytes between the elements of memrefs. They serve
// questions of alignment, so only their bits below `Policy::maxAlignment`
// count.

#ifndef BERTH_TRANSFORMS_BOUNDARY_STATICOFFSETS_H
#define BERTH_TRANSFORMS_BOUNDARY_STATICOFFSETS_H

#include "mlir/IR/Operation.h"

namespace berth {

/// How far the first element of `to` lies after that of `from`, if that is
/// known. `from` must flow into `to` in one step: a view, a branch or a call.
std::optional<int64_t> distanceOfFirstElements(mlir::Value from,
                                               mlir::Value to);

/// How far the element at which `op` loads, stores or assumes an alignment lies
/// after the first of `memref`, if that is known.
std::optional<int64_t> offsetOfAccess(mlir::Operation *op, mlir::Value memref);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_STATICOFFSETS_H
