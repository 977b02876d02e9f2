// Exchanges upstream's ops to allocate, free and copy for the policy's, and
// back. With a policy that names C functions:
//
//   %a = memref.alloc()   <=>   %a = call @my_alloc.9c2e() {berth.allocator}
//   memref.dealloc %a           call @my_free.1f3a(%a) {berth.allocator}

#ifndef BERTH_TRANSFORMS_POLICY_APPLY_H
#define BERTH_TRANSFORMS_POLICY_APPLY_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Replaces each `memref.alloc`, `memref.dealloc` and `memref.copy` for which
/// `policy` has a callback, but none in a device's module. An allocation that
/// stays gets the alignment that `policy` sets.
mlir::LogicalResult applyPolicy(mlir::ModuleOp module, const Policy &policy);

/// Turns the calls of adapters back into stock ops. That undoes `applyPolicy`
/// for C functions, and `turnDmaIntoCalls`. What a user's callback wrote stays.
void restoreStockOps(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_TRANSFORMS_POLICY_APPLY_H
