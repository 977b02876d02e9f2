// One-shot bufferization knows only the loops of `scf` that may carry tensors.
// In others it writes in place to tensors that a later iteration reads.
//
//   ^head(%t: tensor<4xf32>):  ->  ^head(%m: memref<4xf32>):
//                                    %t = to_tensor %m restrict writable

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_LOOPS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_LOOPS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Leaves no tensor that crosses from one block to another, and makes a write
/// within any other loop to a tensor from outside it a write to a copy. The
/// copies that prove needless are for `moveBuffers` to take out.
void guardLoops(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_LOOPS_H
