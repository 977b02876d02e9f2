// Placement has each iteration of a parallel loop give back its stack buffers.
// Berth's lowering runs those iterations in order, so one buffer at the start
// of the function serves them all, and the stack has a size that is known.
//
//   scf.forall (%i) in (8) {                 %t = memref.alloca()
//     %top = llvm.intr.stacksave             scf.forall (%i) in (8) {
//     %t = memref.alloca()            =>       ...
//     ...                                    }
//     llvm.intr.stackrestore %top
//   }

#ifndef BERTH_CODEGEN_TOLLVM_STACKSCOPES_H
#define BERTH_CODEGEN_TOLLVM_STACKSCOPES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Moves the static buffers out of each such iteration, and erases the saving
/// and restoring of the stack where no other buffer is left. Returns whether
/// there is any such iteration.
bool hoistStackScopes(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_TOLLVM_STACKSCOPES_H
