// Staged files, as LLVM's streams and with MLIR's diagnostics.

#ifndef BERTH_DRIVER_OUTPUTFILES_H
#define BERTH_DRIVER_OUTPUTFILES_H

#include "Terminal/StagedFiles.h"
#include "mlir/IR/MLIRContext.h"

namespace berth {

class OutputFiles {
public:
  using Writer = llvm::function_ref<void(llvm::raw_ostream &)>;

  explicit OutputFiles(mlir::MLIRContext *context) : context(context) {}

  /// Standard output, which is "-", and devices and pipes are written at once.
  mlir::LogicalResult write(llvm::StringRef path, Writer writer);
  mlir::LogicalResult commit();

private:
  mlir::LogicalResult check(llvm::StringRef path, std::error_code error);

  mlir::MLIRContext *context;
  terminal::StagedFiles staged;
};

} // namespace berth

#endif // BERTH_DRIVER_OUTPUTFILES_H
