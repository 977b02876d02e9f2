// Upstream's ops to allocate and free, which stand for the policy's own until
// `applyPolicy` runs.

#ifndef BERTH_BUILDERS_STOCKOPS_H
#define BERTH_BUILDERS_STOCKOPS_H

#include "berth/Policy.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth {

inline mlir::Attribute spaceOf(mlir::Value memref) {
  return mlir::cast<mlir::BaseMemRefType>(memref.getType()).getMemorySpace();
}

inline mlir::Attribute scratchpadSpace(mlir::MLIRContext *context) {
  return mlir::Builder(context).getI64IntegerAttr(1);
}

/// Aligned as `policy` says, or to `atLeast` if that is more.
mlir::memref::AllocOp writeAlloc(mlir::OpBuilder &builder,
                                 mlir::Location location, const Policy &policy,
                                 mlir::MemRefType type,
                                 mlir::ValueRange sizes = {},
                                 int64_t atLeast = 1);

/// Frees the allocation that `memref` is a view of.
mlir::memref::DeallocOp writeFree(mlir::OpBuilder &builder,
                                  mlir::Location location, mlir::Value memref);

/// Rewrites a free outside the default memory space, which stock lowering
/// refuses.
void makeLowerable(mlir::memref::DeallocOp op);

/// Puts the ops of `scope` in its place. Stock lowering fails on a scope that
/// has control flow or yields a memref.
void inlineScope(mlir::memref::AllocaScopeOp scope);

/// Puts an `scf.if` in the place of a select that has one condition.
void turnIntoBranch(mlir::arith::SelectOp select);

/// Whether stock lowering takes it for one run of elements in a `memref.copy`.
bool isContiguous(mlir::MemRefType type);

/// Whether every dense memref of its shape has the layout of `type`.
bool admitsDense(mlir::MemRefType type);

/// Between strided memrefs of one shape. Stock lowering gives a `memref.copy`
/// that is not dense to a run-time library, so that is a `linalg.copy` unless
/// the policy does the copying.
void writeCopy(mlir::OpBuilder &builder, mlir::Location location,
               const Policy &policy, mlir::Value from, mlir::Value to);

/// The numbers that a type states, and `values` where it leaves them dynamic.
llvm::SmallVector<mlir::OpFoldResult> mixAsTyped(mlir::Builder &builder,
                                                 llvm::ArrayRef<int64_t> inType,
                                                 mlir::ValueRange values);

/// Views the start of `block` as a `type` of the identity layout.
mlir::Value writeDenseView(mlir::OpBuilder &builder, mlir::Location location,
                           mlir::Value block, mlir::MemRefType type,
                           mlir::ValueRange sizes);

/// Allocates up to the last element that the strides reach, and lays the
/// strides over that. What `type` leaves dynamic must be given as a value.
mlir::Value writeStridedAlloc(mlir::OpBuilder &builder, mlir::Location location,
                              const Policy &policy, mlir::MemRefType type,
                              mlir::OpFoldResult offset,
                              llvm::ArrayRef<mlir::OpFoldResult> sizes,
                              llvm::ArrayRef<mlir::OpFoldResult> strides,
                              int64_t atLeast = 1);

/// With the alignments of `policy`, and none of its callbacks.
Policy withStockOps(Policy policy);

} // namespace berth

#endif // BERTH_BUILDERS_STOCKOPS_H
