// Turns MLIR's diagnostics into the plain values of berth/Compiler.h.

#ifndef BERTH_DRIVER_DIAGNOSTICS_H
#define BERTH_DRIVER_DIAGNOSTICS_H

#include "berth/Compiler.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace berth {

/// The value of `diagnostic`. The parser's commonest errors get advice in place
/// of their notes.
CompilerDiagnostic describeDiagnostic(mlir::Diagnostic &diagnostic,
                                      llvm::SourceMgr &sources);

/// A diagnostic with the place of `location`, and an excerpt of its line. The
/// whole line is not kept, since it may hold megabytes of weights.
CompilerDiagnostic locateMessage(CompilerSeverity severity, std::string message,
                                 mlir::Location location,
                                 llvm::SourceMgr &sources);

/// A note that points to docs/importing.md.
CompilerDiagnostic importingAdvice(std::string message);

/// Whether docs/importing.md says how to lower the dialect `name`.
bool isImportersDialect(llvm::StringRef name);

/// The program's bytes, which are the only buffer of `sources`.
const llvm::MemoryBuffer &inputBuffer(const llvm::SourceMgr &sources);

/// The location that stands for the input as a whole.
mlir::Location inputLocation(mlir::MLIRContext *context,
                             const llvm::SourceMgr &sources);

/// The line where `place` starts, if that is in the text of the input.
std::optional<llvm::StringRef> sourceLineOf(mlir::FileLineColRange place,
                                            llvm::SourceMgr &sources);

} // namespace berth

#endif // BERTH_DRIVER_DIAGNOSTICS_H
