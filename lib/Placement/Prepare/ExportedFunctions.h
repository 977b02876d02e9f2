// Separates each exported function from the module's own calls of it, where the
// two must differ. The body can then take its workspace from its callers, while
// callers from outside see the signature that they expect.
//
//   func.func @f(%x) {              func.func @f(%x) {
//     ...                     =>      call @f.body(%x)
//   }                               }
//                                   func.func private @f.body(%x) { ... }

#ifndef BERTH_PLACEMENT_PREPARE_EXPORTEDFUNCTIONS_H
#define BERTH_PLACEMENT_PREPARE_EXPORTEDFUNCTIONS_H

#include "Analysis/Program.h"
#include "berth/Options.h"

namespace berth {

/// Fails, with an error, if a task may still write a result when its public
/// function returns. A result is copied to its argument at the return, which
/// would then be too early.
mlir::LogicalResult checkResultsAreComplete(const Program &program);

/// Splits the exported functions that need it, and turns the results of public
/// ones into arguments if `options` ask for that. Returns whether the module
/// may have changed.
bool prepareExportedFunctions(mlir::ModuleOp module, const Program &program,
                              mlir::FunctionOpInterface entry,
                              const CompileOptions &options);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_EXPORTEDFUNCTIONS_H
