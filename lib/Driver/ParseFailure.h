// Says why a file is not a program for Berth. The parser runs before any guess
// that is made here, so none can refuse a valid program.

#ifndef BERTH_DRIVER_PARSEFAILURE_H
#define BERTH_DRIVER_PARSEFAILURE_H

#include "berth/Compiler.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace berth {

/// Returns the cause: a model of another tool, that tool's dialect, a newer
/// MLIR, or else just what the parser or the verifier `said`.
std::vector<CompilerDiagnostic>
explainParseFailure(mlir::MLIRContext *context,
                    llvm::MutableArrayRef<mlir::Diagnostic> said,
                    llvm::SourceMgr &sources);

} // namespace berth

#endif // BERTH_DRIVER_PARSEFAILURE_H
