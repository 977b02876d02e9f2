// Files that are written whole or not at all.

#ifndef BERTH_DRIVER_OUTPUTFILES_H
#define BERTH_DRIVER_OUTPUTFILES_H

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/FileSystem.h"

#include <list>

namespace berth {

/// Each file is written beside its destination, and all move into place at the
/// end. Those not committed are removed.
class OutputFiles {
public:
  using Writer = llvm::function_ref<void(llvm::raw_ostream &)>;

  explicit OutputFiles(mlir::MLIRContext *context) : context(context) {}
  ~OutputFiles();

  /// Standard output, which is "-", and devices and pipes are written at once.
  mlir::LogicalResult write(llvm::StringRef path, Writer writer);
  mlir::LogicalResult commit();

private:
  mlir::LogicalResult check(llvm::StringRef path, std::error_code error);

  mlir::MLIRContext *context;
  std::list<std::pair<llvm::sys::fs::TempFile, std::string>> staged;
};

} // namespace berth

#endif // BERTH_DRIVER_OUTPUTFILES_H
