// Makes a program on memrefs ready for upstream's conversions to LLVM.
//
//   func.func @f(...)              func.func @f(...) {llvm.emit_c_interface}
//   func.func private @g(...)  =>  func.func private @g(...) {llvm.linkage =
//   ...} memref.copy %strided, %b       linalg.generic ins(%strided) outs(%b)

#ifndef BERTH_CODEGEN_TOLLVM_PREPARE_H
#define BERTH_CODEGEN_TOLLVM_PREPARE_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Asks for a C wrapper for each public function, hides the private ones, and
/// turns strided copies into loops, for which stock lowering calls a library.
/// Rewrites the ops that stock lowering leaves, or crashes on.
mlir::LogicalResult prepareForLLVM(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_TOLLVM_PREPARE_H
