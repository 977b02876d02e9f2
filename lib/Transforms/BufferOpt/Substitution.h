// Whether the users of an allocation would do the same, and as fast, on another
// memref of its shape; and the replacement itself.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_SUBSTITUTION_H
#define BERTH_TRANSFORMS_BUFFEROPT_SUBSTITUTION_H

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth::bufferopt {

/// Calls, each with the number of an operand that its callee takes as
/// `isRelocatable` requires.
using RelocatableOperands =
    llvm::DenseSet<std::pair<mlir::Operation *, unsigned>>;

/// Whether no user of `memref` depends on its alignment or on the bytes around
/// it.
bool isRelocatable(mlir::Value memref, const RelocatableOperands &operands);

/// Whether the users of `allocation` can take a memref of type `type` instead,
/// once `copy`, which is between the two, is gone.
bool canTakeType(mlir::Value allocation, mlir::MemRefType type,
                 mlir::Operation *copy);

/// Whether an affine op may use a size of `memref` or of a view of it. Whether
/// that size is a valid symbol depends on where the view is made, and of what.
bool hasAffineSizeUse(mlir::Value memref);

/// Gives `op`, and the subviews of it, the layout that its source now implies.
void inferLayout(mlir::memref::SubViewOp op);

/// Replaces all uses of `allocation`, and gives subviews the layouts that
/// follow.
void substitute(mlir::Value allocation, mlir::Value memref);

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_SUBSTITUTION_H
