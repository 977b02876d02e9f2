// Whether the users of an allocation would do the same, and as fast, on another
// memref of its shape.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_SUBSTITUTES_H
#define BERTH_TRANSFORMS_BUFFEROPT_SUBSTITUTES_H

#include "Transforms/BufferOpt/Ledger.h"

namespace berth::buffers {

/// Whether no user of `memref` depends on its alignment or on what is around
/// it.
bool takesAnyAddress(mlir::Value memref, const Ledger &ledger);

/// Whether any memref of type `type` can stand for `allocation`, once `copy`,
/// which is between the two, is gone.
bool takesAnyOfType(mlir::Value allocation, mlir::MemRefType type,
                    mlir::Operation *copy, const Ledger &ledger);

/// Whether an affine op may depend on where a view of `memref` is made, or of
/// what: that decides whether the view's size is a valid symbol.
bool hasMeasuredView(mlir::Value memref);

/// Gives `op`, and the subviews of it, the layout that its source now implies.
void inferLayout(mlir::memref::SubViewOp op);

/// Replaces all uses, and gives subviews the layouts that follow.
void substitute(mlir::Value allocation, mlir::Value memref);

} // namespace berth::buffers

#endif // BERTH_TRANSFORMS_BUFFEROPT_SUBSTITUTES_H
