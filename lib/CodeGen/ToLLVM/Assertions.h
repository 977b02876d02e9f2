// What a failed `cf.assert` does. It writes its message to standard error and
// aborts, or traps on bare metal, where nothing could show a message.
//
//   llvm.call @puts(%message)    becomes    llvm.call @write(%2, %line, %size)
//   llvm.call @abort()                      llvm.call @abort()

#ifndef BERTH_CODEGEN_TOLLVM_ASSERTIONS_H
#define BERTH_CODEGEN_TOLLVM_ASSERTIONS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Rewrites what stock lowering made of each assertion in `module`.
void rewriteFailedAssertions(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_TOLLVM_ASSERTIONS_H
