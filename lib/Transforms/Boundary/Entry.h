// Finds the entry function, and checks the options that speak of its arguments.

#ifndef BERTH_TRANSFORMS_BOUNDARY_ENTRY_H
#define BERTH_TRANSFORMS_BOUNDARY_ENTRY_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/BitVector.h"

namespace berth {

/// Returns the public function called `name`. Without a name, that is the one
/// that a `krnl.entry_point` names, or `main`, or `forward`, or the only one.
/// If none of those applies, the result is null, or with `required` an error.
mlir::FailureOr<mlir::FunctionOpInterface>
findEntry(mlir::ModuleOp module, llvm::StringRef name, bool required,
          mlir::Location errorLocation);

/// Returns the entry function, or null if no option speaks of it. Fails if an
/// option names an argument or a dimension that it does not suit.
mlir::FailureOr<mlir::FunctionOpInterface>
checkedEntry(mlir::ModuleOp module, const CompileOptions &options);

/// Returns a bit for each argument of `entry`, set if `options` donate it.
llvm::BitVector donatedArguments(mlir::FunctionOpInterface entry,
                                 const CompileOptions &options);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_ENTRY_H
