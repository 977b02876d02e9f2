// Writes `memref.reinterpret_cast` views, and the operands that they take.

#ifndef BERTH_BUILDERS_VIEWOPS_H
#define BERTH_BUILDERS_VIEWOPS_H

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth {

/// Returns the sizes, the strides or the offset of a view: an attribute for
/// each number that `inType` states, and the value where it is dynamic.
/// `values` has one for each number, dynamic or not.
llvm::SmallVector<mlir::OpFoldResult> mixAsTyped(mlir::Builder &builder,
                                                 llvm::ArrayRef<int64_t> inType,
                                                 mlir::ValueRange values);

/// Views the start of `buffer` as `type`, which has the identity layout.
mlir::Value writeDenseView(mlir::OpBuilder &builder, mlir::Location location,
                           mlir::Value buffer, mlir::MemRefType type,
                           mlir::ValueRange dynamicSizes);

/// Views the element at the base pointer of `memref`, at rank 0. `memref` may
/// be unranked.
mlir::memref::ReinterpretCastOp writeBaseView(mlir::OpBuilder &builder,
                                              mlir::Location location,
                                              mlir::Value memref);

} // namespace berth

#endif // BERTH_BUILDERS_VIEWOPS_H
