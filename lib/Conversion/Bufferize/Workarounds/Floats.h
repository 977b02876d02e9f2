// Arithmetic on the float types that LLVM lacks, done in a wider one.
//
//   arith.addf %a, %b : f8E4M3FN  ->  round(addf(widen(%a), widen(%b)) : f32)
//
// An `f32` has over twice the precision of any of them, so a sum, a product, a
// quotient or a root that is rounded twice is still the nearest number.

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_FLOATS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_FLOATS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Rewrites each op that computes on floats of 8 bits or fewer, and each
/// `arith.truncf` with a rounding mode. Code for a GPU stays, which has
/// instructions for both.
void emulateFloats(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_FLOATS_H
