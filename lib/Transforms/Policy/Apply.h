// Exchanges upstream's ops to allocate, free and copy for the policy's, and
// back.

#ifndef BERTH_TRANSFORMS_POLICY_APPLY_H
#define BERTH_TRANSFORMS_POLICY_APPLY_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

mlir::LogicalResult applyPolicy(mlir::ModuleOp module, const Policy &policy);

/// Undoes it for calls of C functions, and `turnDmaIntoCalls` too. A user's own
/// ops have to stay.
void restoreStockOps(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_TRANSFORMS_POLICY_APPLY_H
