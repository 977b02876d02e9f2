// Accesses through a `vector.type_cast`, as transfers on its source.
//
//   memref.load (vector.type_cast %m)[]  ->  vector.transfer_read %m[0, 0]

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_TYPECASTS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_TYPECASTS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround vector-type-cast: upstream takes an array's bytes for a vector's,
/// although LLVM packs narrow lanes, pads rows to a power of two, and aligns a
/// vector to its size. Fails if the layouts differ and the cast's result goes
/// where it cannot be followed.
mlir::LogicalResult replaceTypeCasts(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_TYPECASTS_H
