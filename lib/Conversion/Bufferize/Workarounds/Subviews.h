// Subviews that drop some of their dimensions of size 1 and keep others.
//
//   subview %m[0, 0, 2] [1, %n, 1] to memref<1x?xi32>
//   ->  cast (subview %m[0, 0, 2] [%one, %n, 1] to memref<?x?xi32>)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SUBVIEWS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SUBVIEWS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround dropped-unit-dims: upstream tells by the strides which dimensions
/// a subview drops, and picks the wrong ones where strides are dynamic or
/// equal. Gives such a subview the sizes that it keeps as values, which leaves
/// no choice.
void disambiguateSubviews(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SUBVIEWS_H
