// From tensors to memrefs: upstream's one-shot bufferization, under our policy
// and with guards against its known faults.

#ifndef BERTH_BUFFERIZE_BUFFERIZE_H
#define BERTH_BUFFERIZE_BUFFERIZE_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Rewrites the ops that upstream's passes would: an `arith.select` between
/// whole tensors, which need not be copied, a switch that yields tensors, and
/// `memref.realloc`. Erases the unreachable blocks, which they would skip, and
/// the affine and unsigned loops that never run, which they misread. Guards the
/// program's own conversions between tensors and memrefs.
void expandBeforeLinalg(mlir::ModuleOp module);

/// Leaves no tensor and frees nothing. Signatures get identity layouts. A
/// public function leaves its tensor arguments alone, and gives a caller from
/// outside a distinct allocation for each result, unless they are donated.
/// `onMemRefs` runs as soon as no tensor is left.
mlir::LogicalResult
bufferize(mlir::ModuleOp module, const CompileOptions &options,
          llvm::function_ref<mlir::LogicalResult()> onMemRefs);

} // namespace berth

#endif // BERTH_BUFFERIZE_BUFFERIZE_H
