// The program's own conversions between tensors and memrefs. Upstream's
// analysis sees no access to a memref, so it cannot keep the two sides apart.
//
//   %t = to_tensor %m  ->  %t = alloc_tensor copy(to_tensor %m restrict)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_CONVERSIONS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_CONVERSIONS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Parts the two sides of a `bufferization.to_tensor` without `restrict`, and
/// of a `bufferization.to_buffer`, by a copy. Erases each `dealloc_tensor`.
void guardConversions(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_CONVERSIONS_H
