// Turns each allocation that has a strided layout into a view of a flat one.
// Neither an arena nor stock lowering takes an allocation with a layout.
//
//   %a = memref.alloc() : memref<2x3xf32, strided<[8, 1]>>
// =>
//   %flat = memref.alloc() : memref<11xf32>
//   %a = memref.reinterpret_cast %flat to offset: [0], sizes: [2, 3],
//                                         strides: [8, 1]

#ifndef BERTH_BUILDERS_FLATTENLAYOUTS_H
#define BERTH_BUILDERS_FLATTENLAYOUTS_H

#include "berth/Policy.h"

namespace berth {

/// Flattens the allocations in `root`, on the heap and on the stack. Returns
/// whether there were any.
bool flattenLayouts(mlir::Operation *root, const Policy &policy);

} // namespace berth

#endif // BERTH_BUILDERS_FLATTENLAYOUTS_H
