// The conversion to the LLVM dialect for a target with 32-bit pointers.
//
//   arith.addi %i, %j : index   becomes   llvm.add %i, %j : i32
//
// Workaround narrow-index: upstream's passes take an index to have 64 bits,
// whatever the module says.

#ifndef BERTH_CODEGEN_TOLLVM_NARROWINDEX_H
#define BERTH_CODEGEN_TOLLVM_NARROWINDEX_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Turns each transfer of a vector with several dimensions into transfers of
/// its rows. Upstream would take it through a cast of a memref that it lowers
/// with 64 bits.
void unrollTransfers(mlir::ModuleOp module);

/// Does what `convert-vector-to-llvm` and `convert-to-llvm` do, with an index
/// of 32 bits.
mlir::LogicalResult convertNarrow(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_TOLLVM_NARROWINDEX_H
