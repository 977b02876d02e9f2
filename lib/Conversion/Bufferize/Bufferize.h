// From tensors to memrefs: upstream's one-shot bufferization, under our policy
// and with guards against its known faults.

#ifndef BERTH_CONVERSION_BUFFERIZE_BUFFERIZE_H
#define BERTH_CONVERSION_BUFFERIZE_BUFFERIZE_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Leaves no tensor and frees nothing. Signatures get identity layouts. A
/// public function leaves its tensor arguments alone, and gives a caller from
/// outside a distinct allocation for each result, unless they are donated.
/// `onMemRefs` runs as soon as no tensor is left.
mlir::LogicalResult
bufferize(mlir::ModuleOp module, const CompileOptions &options,
          llvm::function_ref<mlir::LogicalResult()> onMemRefs);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_BUFFERIZE_H
