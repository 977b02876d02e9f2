// From the bytes of an input to a verified module.

#ifndef BERTH_DRIVER_PARSE_H
#define BERTH_DRIVER_PARSE_H

#include "berth/Compiler.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/SourceMgr.h"

namespace berth {

/// Adds `input` to `sources`, which must be empty, and parses it. Returns null
/// after an error. Where more can be said than the parser's own diagnostics do,
/// `report` is told that in their place.
mlir::OwningOpRef<mlir::ModuleOp>
parseProgram(const CompilerInput &input,
             const std::shared_ptr<llvm::SourceMgr> &sources,
             mlir::MLIRContext *context,
             llvm::function_ref<void(const CompilerDiagnostic &)> report);

} // namespace berth

#endif // BERTH_DRIVER_PARSE_H
