// Keeps the elements of a tensor that an op on it does not write.
//
//   linalg.generic outs(%t)  ->  linalg.generic outs(alloc_tensor copy(%t))

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_PARTIALWRITES_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_PARTIALWRITES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround partial-write: upstream takes some ops to write all of their
/// destination, and so drops its old elements. Gives each such op a copy.
void guardPartialWrites(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_PARTIALWRITES_H
