// From tensors to memrefs: upstream's one-shot bufferization, under our policy
// and with guards against its known faults.
//
//   %e = tensor.empty()                      %y = memref.alloc()
//   %y = linalg.exp ins(%x) outs(%e)     ->  linalg.exp ins(%x) outs(%y)

#ifndef BERTH_CONVERSION_BUFFERIZE_BUFFERIZE_H
#define BERTH_CONVERSION_BUFFERIZE_BUFFERIZE_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Turns each tensor into a memref, and frees nothing. Signatures get identity
/// layouts. A public function leaves its tensor arguments alone, and gives a
/// caller from outside a distinct allocation for each result, unless they are
/// donated.
mlir::LogicalResult bufferizeModule(mlir::ModuleOp module,
                                    const CompileOptions &options);

/// Brings a program on memrefs, with no sequence or tape left, to the form that
/// planning and stock lowering take: flat allocations, and a buffer of its own
/// for each result of a public function.
mlir::LogicalResult finishBufferization(mlir::ModuleOp module,
                                        const CompileOptions &options);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_BUFFERIZE_H
