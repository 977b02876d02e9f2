// Turns sequences into ordinary buffers, in two steps around bufferization.
//
// A *container* is a value of type `!berth.seq` or `!berth.slots`. It becomes a
// reference-counted table of reference-counted elements, which are shared until
// they are changed. These blocks come from a *pool*, which is one buffer for
// placement to plan, if their number and sizes have bounds, and otherwise from
// the heap. Runtime/ has their layout and the routines that work on them.

#ifndef BERTH_CONVERSION_SEQUENCES_SEQUENCE_H
#define BERTH_CONVERSION_SEQUENCES_SEQUENCE_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

bool hasSequences(mlir::ModuleOp module);

/// The step on tensors. It reports what is known to be wrong, gives exported
/// and external functions their C signatures, and leaves only ops that can be
/// bufferized. An argument that does not change while its function runs gets
/// `berth.immutable`, since bufferization loses that knowledge.
mlir::LogicalResult prepareSequences(mlir::ModuleOp module,
                                     const CompileOptions &options);

/// Whether an op of sequences is yet to be bufferized.
bool hasSequenceOpsOnTensors(mlir::ModuleOp module);

/// The step on memrefs. It leaves no op or type of sequences, and no
/// `berth.immutable`.
mlir::LogicalResult lowerSequences(mlir::ModuleOp module,
                                   const CompileOptions &options);

} // namespace berth

#endif // BERTH_CONVERSION_SEQUENCES_SEQUENCE_H
