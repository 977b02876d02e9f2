// Vector accesses to memory, as loops over their lanes.
//
//   vector.load %m[%i] : memref<8xi1>, vector<8xi1>
//   ->  scf.for %lane = 0 to 8 { vector.insert (memref.load %m[%i + %lane]) }

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_LANES_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_LANES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/BuiltinTypes.h"

namespace berth {

/// Whether LLVM packs the lanes of `type` more tightly than the elements of an
/// array, as it does those of `i1`, `i4` and `i24`.
bool hasPackedLanes(mlir::VectorType type);

/// Rewrites the accesses that stock lowering refuses or gets wrong.
void scalarizeVectorAccesses(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_LANES_H
