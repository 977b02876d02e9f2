// The workarounds for faults of stock MLIR that only our own lowering has,
// since they are about which of upstream's passes run, or need the LLVM
// dialect. Each has a row in docs/upstream.md and a test in test/Upstream.

#ifndef BERTH_CODEGEN_TOLLVM_WORKAROUNDS_WORKAROUNDS_H
#define BERTH_CODEGEN_TOLLVM_WORKAROUNDS_WORKAROUNDS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Moves the contents of each module that lies beside other ops into its
/// parent. Fails if both have a public symbol of one name.
mlir::LogicalResult flattenModules(mlir::ModuleOp module);

/// Leaves only the memref types and ops that stock lowering takes. Fails on a
/// layout that has no strides and cannot be given any.
mlir::LogicalResult prepareMemRefs(mlir::ModuleOp module);

/// Rewrites the loops and switches that stock lowering gets wrong.
void prepareControlFlow(mlir::ModuleOp module);

/// Rewrites the ops of `arith`, `math` and `vector` that stock lowering leaves
/// or gets wrong.
void prepareArithmetic(mlir::ModuleOp module);

/// Whether a load or a store may have a negative stride.
bool mayStrideBackward(mlir::ModuleOp module);
/// In the LLVM dialect: takes back the promise that no address goes backward.
void allowBackwardStrides(mlir::ModuleOp module);

/// In the LLVM dialect: makes each `cmpxchg` of floats one of their bits.
void exchangeFloatsAsBits(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_TOLLVM_WORKAROUNDS_WORKAROUNDS_H
