// Gives LLVM back what it knew of separate allocations: that they are disjoint.

#ifndef BERTH_CODEGEN_NOALIAS_H
#define BERTH_CODEGEN_NOALIAS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Moves each op that works on its function's own buffers into a function of
/// its own, which takes the op's buffers as `noalias` pointers.
void outlineKernels(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_NOALIAS_H
