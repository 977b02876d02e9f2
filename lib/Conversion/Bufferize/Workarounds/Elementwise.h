// The elementwise ops on tensors that upstream's conversion to linalg gets
// wrong.
//
//   arith.subi %x, %x : tensor<?xi32>
//   ->  linalg.map { arith.subi } ins(%x, %x)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_ELEMENTWISE_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_ELEMENTWISE_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Turns those ops into `linalg.map`, or into an `scf.if`.
void expandElementwise(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_ELEMENTWISE_H
