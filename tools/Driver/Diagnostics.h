// Prints MLIR's diagnostics for a person at a terminal.

#ifndef BERTH_DRIVER_DIAGNOSTICS_H
#define BERTH_DRIVER_DIAGNOSTICS_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace berth {

/// Unlike MLIR's own printer, it clips a source line, which may hold megabytes
/// of weights, and adds what to do to the parser's commonest errors.
void printDiagnostic(mlir::Diagnostic &diagnostic, llvm::SourceMgr &sources);

/// One message with its source line, and no advice.
void printMessage(mlir::Location location, mlir::DiagnosticSeverity severity,
                  llvm::StringRef message, llvm::SourceMgr &sources);

/// The line of the input where `place` starts. Null if it is not in its text.
llvm::StringRef sourceLine(mlir::FileLineColRange place,
                           llvm::SourceMgr &sources);

/// Whether it is one that docs/importing.md lowers.
bool isImportersDialect(llvm::StringRef name);

/// A location that stands for a whole file.
mlir::Location fileLocation(mlir::MLIRContext *context, llvm::StringRef path);

} // namespace berth

#endif // BERTH_DRIVER_DIAGNOSTICS_H
