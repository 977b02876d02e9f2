// Targets with 32-bit pointers, and the programs that fit them.

#ifndef BERTH_CODEGEN_NARROW_H
#define BERTH_CODEGEN_NARROW_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/DataLayout.h"

namespace berth {

/// Returns the module's `llvm.data_layout`, if it has a valid one.
std::optional<llvm::DataLayout> llvmDataLayoutOf(mlir::ModuleOp module);

/// Whether the module's `llvm.data_layout` has pointers of 32 bits.
bool has32BitPointers(mlir::ModuleOp module);

/// Fails on a buffer, or on an index constant, that 32 bits cannot hold.
mlir::LogicalResult checkFits32Bits(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_NARROW_H
