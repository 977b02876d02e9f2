// `linalg.pack` and `linalg.unpack` on tensors, which upstream cannot
// bufferize, and takes apart only for some sizes.

#ifndef BERTH_BUFFERIZE_PACKS_H
#define BERTH_BUFFERIZE_PACKS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace berth {

/// Each becomes a transposition where its sizes allow, and else a loop over the
/// elements of its result.
void expandPack(mlir::linalg::PackOp op);
void expandUnPack(mlir::linalg::UnPackOp op);

} // namespace berth

#endif // BERTH_BUFFERIZE_PACKS_H
