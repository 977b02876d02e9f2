// The `ml_program` dialect, as functions and memrefs.
//
//   ml_program.global @w(dense<1>)   ->  memref.global constant @w = dense<1>
//   ml_program.global_load_const @w  ->  to_tensor (memref.get_global @w)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_MLPROGRAM_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_MLPROGRAM_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround ml-program-function: upstream has no lowering for a function or a
/// subgraph of this dialect. Makes each a `func.func`, with its ops in order.
mlir::LogicalResult convertMLProgramFunctions(mlir::ModuleOp module);

/// Workaround ml-program-global: upstream bufferizes only plain loads and
/// stores of tensors. It takes a load for a view, which a later store then
/// changes, and takes a store not to read its operand. Makes each global a
/// `memref.global`. Fails on an external one of dynamic shape.
mlir::LogicalResult convertMLProgramGlobals(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_MLPROGRAM_H
