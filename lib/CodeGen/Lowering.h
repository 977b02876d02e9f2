// The steps of our lowering that upstream does not have.

#ifndef BERTH_CODEGEN_LOWERING_H
#define BERTH_CODEGEN_LOWERING_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Asks for a C wrapper for each public function, hides the private ones, and
/// turns strided copies into loops, for which stock lowering calls a library.
/// Rewrites the ops that stock lowering leaves, or crashes on.
mlir::LogicalResult prepareForLLVM(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CODEGEN_LOWERING_H
