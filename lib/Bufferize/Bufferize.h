// From tensors to memrefs: upstream's one-shot bufferization, under our policy
// and with guards against its known faults.

#ifndef BERTH_BUFFERIZE_BUFFERIZE_H
#define BERTH_BUFFERIZE_BUFFERIZE_H

#include "Policy/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Leaves no tensor and frees nothing. Signatures get identity layouts. A
/// public function leaves its tensor arguments alone, and gives a caller from
/// outside a distinct allocation for each result.
mlir::LogicalResult bufferize(mlir::ModuleOp module, const Policy &policy);

} // namespace berth

#endif // BERTH_BUFFERIZE_BUFFERIZE_H
