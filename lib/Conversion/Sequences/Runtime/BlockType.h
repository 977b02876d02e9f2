// The type that a sequence or a tape has once it is lowered.

#ifndef BERTH_CONVERSION_SEQUENCES_RUNTIME_BLOCKTYPE_H
#define BERTH_CONVERSION_SEQUENCES_RUNTIME_BLOCKTYPE_H

#include "mlir/IR/BuiltinOps.h"

namespace berth::sequence {

/// `memref<?xi8>`: a reference to a block, or a pool.
mlir::MemRefType blockType(mlir::MLIRContext *context);

/// The last step of lowering a container: each of its types becomes that of a
/// block. Fails with an error if one of its ops is left.
mlir::LogicalResult
retypeAsBlocks(mlir::ModuleOp module,
               llvm::function_ref<bool(mlir::Operation *)> isContainerOp,
               llvm::function_ref<bool(mlir::Type)> isContainerType);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_RUNTIME_BLOCKTYPE_H
