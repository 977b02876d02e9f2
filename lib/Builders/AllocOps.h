// Writes `memref.alloc` and `memref.dealloc`. All passes plan with these stock
// ops, and `applyPolicy` replaces them with the policy's own at the end.

#ifndef BERTH_BUILDERS_ALLOCOPS_H
#define BERTH_BUILDERS_ALLOCOPS_H

#include "berth/Policy.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth {

/// Writes an allocation with the alignment that `policy` gives its memory
/// space, or with `minAlignment` if that is more.
mlir::memref::AllocOp writeAlloc(mlir::OpBuilder &builder,
                                 mlir::Location location, const Policy &policy,
                                 mlir::MemRefType type,
                                 mlir::ValueRange dynamicSizes = {},
                                 int64_t minAlignment = 1);

/// Allocates a flat buffer up to the last element that the strides reach, and
/// returns a view of it with that layout. Each number that `type` leaves
/// dynamic must be given as a value.
mlir::Value writeStridedAlloc(mlir::OpBuilder &builder, mlir::Location location,
                              const Policy &policy, mlir::MemRefType type,
                              mlir::OpFoldResult offset,
                              llvm::ArrayRef<mlir::OpFoldResult> sizes,
                              llvm::ArrayRef<mlir::OpFoldResult> strides,
                              int64_t minAlignment = 1);

/// Frees the allocation that `memref` is a view of.
mlir::memref::DeallocOp writeFree(mlir::OpBuilder &builder,
                                  mlir::Location location, mlir::Value memref);

/// Rewrites a free in a numbered memory space, which stock lowering refuses:
///
///   memref.dealloc %a : memref<8xf32, 1>
/// =>
///   %b = memref.memory_space_cast %a : memref<8xf32, 1> to memref<8xf32>
///   memref.dealloc %b : memref<8xf32>
void makeLowerable(mlir::memref::DeallocOp op);

/// Returns `policy` without its callbacks, so that it writes only stock ops.
Policy withStockOps(Policy policy);

} // namespace berth

#endif // BERTH_BUILDERS_ALLOCOPS_H
