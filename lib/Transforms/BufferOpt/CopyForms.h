// The forms in which a program may write a copy.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_COPYFORMS_H
#define BERTH_TRANSFORMS_BUFFEROPT_COPYFORMS_H

#include "Transforms/BufferOpt/Merge.h"

namespace berth::buffers {

/// Whether `op` may be a copy, or the innermost store of one.
bool mayCopy(mlir::Operation *op);

/// The ops that copy all of a ranked memref to one of the same shape: copies,
/// linalg ops that yield their input, and perfect nests of loops. Each then has
/// one entry in the ledger for each of its two buffers.
llvm::SmallVector<mlir::Operation *> findCopies(Workshop &shop);

/// The present ends of an op that `findCopies` has found.
Handover endsOf(mlir::Operation *copy);

} // namespace berth::buffers

#endif // BERTH_TRANSFORMS_BUFFEROPT_COPYFORMS_H
