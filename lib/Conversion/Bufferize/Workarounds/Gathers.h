// `tensor.gather` and `tensor.scatter` as loops over the elements that they
// move.
//
//   tensor.gather %source[%indices]
//   ->  scf.for %i { tensor.insert (tensor.extract %source[%indices[%i]]) }

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_GATHERS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_GATHERS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround tensor-gather: upstream has no lowering for either op.
void expandGathers(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_GATHERS_H
