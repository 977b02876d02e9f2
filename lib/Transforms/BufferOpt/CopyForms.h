// The forms in which a program may write a copy.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_COPYFORMS_H
#define BERTH_TRANSFORMS_BUFFEROPT_COPYFORMS_H

#include "Transforms/BufferOpt/Coalesce.h"

namespace berth::bufferopt {

/// Whether `op` may be a copy, or the innermost store of one.
bool mayCopy(mlir::Operation *op);

/// Returns the ops that copy all of a ranked memref to one of the same shape:
/// copies, linalg ops that yield their input, and perfect nests of loops. Each
/// then has one access in the list of each of its two buffers.
llvm::SmallVector<mlir::Operation *> findCopies(RewriteContext &context);

/// Returns the present source and target of an op that `findCopies` has found.
CoalescingCandidate endsOf(mlir::Operation *copy);

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_COPYFORMS_H
