// Says why a file is not a program for Berth.

#ifndef BERTH_DRIVER_UNREADABLE_H
#define BERTH_DRIVER_UNREADABLE_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace berth {

/// Prints the cause: a model of another tool, its dialect, a newer MLIR, or
/// else just what the parser `said`. `file` stands for the first of `sources`.
void explainUnreadable(mlir::Location file,
                       llvm::MutableArrayRef<mlir::Diagnostic> said,
                       llvm::SourceMgr &sources);

/// MLIR's parser takes stack for each open bracket, and has no limit of its
/// own. This fails, with an error, on text that has too many.
mlir::LogicalResult checkBrackets(mlir::MLIRContext *context,
                                  llvm::SourceMgr &sources);

} // namespace berth

#endif // BERTH_DRIVER_UNREADABLE_H
