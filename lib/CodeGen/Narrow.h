// The conversion to the LLVM dialect for a target with 32-bit pointers.
//
// Workaround narrow-index: upstream's passes take an index to have 64 bits,
// whatever the module says.

#ifndef BERTH_CODEGEN_NARROW_H
#define BERTH_CODEGEN_NARROW_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Whether its `llvm.data_layout` has pointers of 32 bits.
bool isNarrow(mlir::ModuleOp module);

/// Fails on a buffer, or on an index constant, that 32 bits cannot hold.
mlir::LogicalResult checkNarrow(mlir::ModuleOp module);

/// Upstream would take a vector of several dimensions through a cast of a
/// memref that it lowers with 64 bits.
void unrollTransfers(mlir::ModuleOp module);

/// Does what `convert-vector-to-llvm` and `convert-to-llvm` do.
mlir::LogicalResult convertNarrow(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_NARROW_H
