// Tensors that have no elements to keep, as `tensor.empty`.
//
//   ub.poison : tensor<4xf32>  ->  tensor.empty() : tensor<4xf32>

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_EMPTIES_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_EMPTIES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround tensor-poison: upstream does not bufferize `ub.poison`.
void replacePoison(mlir::ModuleOp module);

/// Workaround empty-reshape: where a size of 0 meets a dynamic one, upstream
/// infers a type that it then refuses, or divides by it.
void replaceEmptyReshapes(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_EMPTIES_H
