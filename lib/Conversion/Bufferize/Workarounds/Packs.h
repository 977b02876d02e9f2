// `linalg.pack` and `linalg.unpack` on tensors, as simpler ops.
//
//   linalg.pack %x inner_tiles = [8]  ->  linalg.transpose (expand_shape %x)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_PACKS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_PACKS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround linalg-pack: upstream cannot bufferize them, and takes them apart
/// only for some sizes. Each becomes a transposition where its sizes allow, and
/// else a loop over the elements of its result.
void expandPacks(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_PACKS_H
