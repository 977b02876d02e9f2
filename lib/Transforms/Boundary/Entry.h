// The entry function, and the options that speak of its arguments.

#ifndef BERTH_TRANSFORMS_BOUNDARY_ENTRY_H
#define BERTH_TRANSFORMS_BOUNDARY_ENTRY_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/BitVector.h"

namespace berth {

/// The public function called `name`, or if that is empty the plain choice.
/// Null if there is no plain choice; with `required`, that is an error.
mlir::FailureOr<mlir::FunctionOpInterface>
findEntry(mlir::ModuleOp module, llvm::StringRef name, bool required,
          mlir::Location errorLocation);

/// Null if no option speaks of it. Fails if one names an argument or a
/// dimension that it does not fit.
mlir::FailureOr<mlir::FunctionOpInterface>
checkedEntry(mlir::ModuleOp module, const CompileOptions &options);

llvm::BitVector donatedArguments(mlir::FunctionOpInterface entry,
                                 const CompileOptions &options);

/// Makes `entry` stop, before all else, a call that breaks a bound.
void writeBoundChecks(mlir::FunctionOpInterface entry,
                      llvm::ArrayRef<Bound> bounds);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_ENTRY_H
