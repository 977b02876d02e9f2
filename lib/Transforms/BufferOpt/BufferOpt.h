// Rewrites of single buffers, for any program on memrefs. None raises the max
// load or changes a result. `--debug-only=berth-buffer-opt` shows each rewrite,
// and the reason for each refusal.
//
// A buffer that is rewritten loses the program's own frees; placement writes
// new ones.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_BUFFEROPT_H
#define BERTH_TRANSFORMS_BUFFEROPT_BUFFEROPT_H

#include "Analysis/Program.h"
#include "berth/Options.h"

namespace berth::bufferopt {

/// The functions that a rewrite may change.
struct RewriteScope {
  Program &program;
  const CompileOptions &options;
  llvm::function_ref<bool(const FunctionModel &)> includes;
};

/// The functions that a rewrite has changed. Their models are up to date.
using ChangedFunctions = llvm::SmallPtrSet<const FunctionModel *, 4>;

/// Erases the writes that nothing reads, and all that only serves them.
ChangedFunctions eraseDeadBuffers(const RewriteScope &scope);

/// Has linalg ops read a weight where it is, and not from a transpose,
/// broadcast or slice of it. A weight is a constant, or an argument that stays
/// as it is.
ChangedFunctions viewWeights(const RewriteScope &scope);

/// Takes out the copies for which one buffer can do the work of both.
ChangedFunctions elideCopies(const RewriteScope &scope);

/// Moves each allocation and its initialization down to its first use.
ChangedFunctions sinkBuffers(const RewriteScope &scope);

/// Fills a buffer again instead of keeping it, where that lowers the max load.
ChangedFunctions rematerializeFills(const RewriteScope &scope);

/// Has elementwise ops write over an operand that dies there.
ChangedFunctions workInPlace(const RewriteScope &scope);

/// Prints the access lists of each function, and what the rewrites expect of
/// placement.
void printAccessLists(Program &program, const CompileOptions &options,
                      llvm::raw_ostream &os);

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_BUFFEROPT_H
