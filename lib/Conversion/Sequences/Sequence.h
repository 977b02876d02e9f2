// Turns sequences into ordinary buffers, in two steps around bufferization.
//
// A row becomes a counted *table* of counted *boxes*, each with one element.
// Both are shared until someone changes them. They come from a *pool*, which is
// one buffer for Place to plan, if their number and sizes have bounds, and
// otherwise from the heap. The *routines* that work on them are written into
// the module, so the output needs no library.

#ifndef BERTH_CONVERSION_SEQUENCES_SEQUENCE_H
#define BERTH_CONVERSION_SEQUENCES_SEQUENCE_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// The arguments of each function that do not change while it runs.
using SteadyArguments = llvm::DenseSet<std::pair<mlir::Operation *, unsigned>>;

bool hasSequences(mlir::ModuleOp module);

/// On tensors. Reports what is known to be wrong, gives exported and external
/// functions their C signatures, and leaves only ops that can be bufferized.
mlir::FailureOr<SteadyArguments>
prepareSequences(mlir::ModuleOp module, const CompileOptions &options);

/// On memrefs. Leaves nothing of the dialect.
mlir::LogicalResult lowerSequences(mlir::ModuleOp module,
                                   const CompileOptions &options,
                                   const SteadyArguments &steady);

} // namespace berth

#endif // BERTH_CONVERSION_SEQUENCES_SEQUENCE_H
