// Inlines the few calls across which a buffer or a container cannot be
// followed.
//
//   func.func private @g(%a) { BODY }
//   func.func @f(%x) { call @g(%x) }    =>   func.func @f(%x) { BODY }

#ifndef BERTH_TRANSFORMS_BOUNDARY_INLINE_H
#define BERTH_TRANSFORMS_BOUNDARY_INLINE_H

#include "Analysis/Program.h"

namespace berth {

/// Inlines the calls of each function that `wanted` chooses, but no recursion,
/// and only until the module has grown by 100,000 ops. Erases a private
/// function that is then unused. Returns whether `program` is out of date.
bool inlineCalls(mlir::ModuleOp module, const Program &program,
                 llvm::function_ref<bool(const FunctionModel &)> wanted);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_INLINE_H
