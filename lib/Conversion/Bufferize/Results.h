// Copies the results that must be buffers of their own and may not be.
//
//   return %t, %t  ->  %copy = memref.alloc()
//                      memref.copy %t, %copy
//                      return %t, %copy

#ifndef BERTH_CONVERSION_BUFFERIZE_RESULTS_H
#define BERTH_CONVERSION_BUFFERIZE_RESULTS_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// For each function, which of its results were tensors.
using TensorResults =
    llvm::DenseMap<mlir::Operation *, llvm::SmallVector<bool>>;

/// Workaround returned-twice: upstream lets a caller write in place to each
/// result of a call, unless it is an argument that was passed without a copy.
/// That is wrong if the callee returned one tensor twice, or a constant.
void separateTensorResults(mlir::ModuleOp module, const TensorResults &results,
                           const Policy &policy);

/// Gives each result of a public function its own buffer, since a caller from
/// outside frees each. If the module calls the function too, its body moves to
/// a private one, so that those calls keep identity.
mlir::LogicalResult separatePublicResults(mlir::ModuleOp module,
                                          mlir::FunctionOpInterface entry,
                                          const CompileOptions &options);

/// Copies each tensor that an external function only lends, since its owner may
/// change the buffer, and bufferization would write to it.
void copyLentTensors(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_RESULTS_H
