// Inlines the few calls across which something cannot be followed.

#ifndef BERTH_TRANSFORMS_BOUNDARY_INLINE_H
#define BERTH_TRANSFORMS_BOUNDARY_INLINE_H

#include "Analysis/Program.h"

namespace berth {

/// Inlines the calls of each function that `wanted` chooses, but no recursion,
/// and only until the module has grown by 100,000 ops. Erases a private
/// function that is then unused. Says whether `program` is out of date.
bool inlineCalls(mlir::ModuleOp module, const Program &program,
                 llvm::function_ref<bool(const FunctionModel &)> wanted);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_INLINE_H
