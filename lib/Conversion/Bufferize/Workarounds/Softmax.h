// Workaround linalg-softmax: upstream has no lowering for `linalg.softmax`, and
// takes it apart only on tensors.
//
//   linalg.softmax ins(%x)  ->  max, exp(%x - max), sum, exp / sum

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SOFTMAX_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SOFTMAX_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Puts each softmax on memrefs onto tensors.
void raiseSoftmaxes(mlir::ModuleOp module);

/// Takes apart each softmax on tensors.
void decomposeSoftmaxes(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SOFTMAX_H
