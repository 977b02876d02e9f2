// Says why a file that MLIR's parser refused is not a program for Berth.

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

} // namespace berth

#endif // BERTH_DRIVER_UNREADABLE_H
