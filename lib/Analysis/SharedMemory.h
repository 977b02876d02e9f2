// Which memory spaces hold memory that the threads of a workgroup share.
//
// An allocation there is one buffer for all those threads, and only the
// program's own barriers order their accesses.

#ifndef BERTH_ANALYSIS_SHAREDMEMORY_H
#define BERTH_ANALYSIS_SHAREDMEMORY_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

class SharedMemory {
public:
  explicit SharedMemory(mlir::ModuleOp module) : module(module) {}

  /// Whether `memref` lies in such a space.
  bool contains(mlir::Value memref);

private:
  bool isShared(mlir::Attribute space);

  mlir::ModuleOp module;
  llvm::DenseMap<mlir::Attribute, bool> spaces;
};

} // namespace berth

#endif // BERTH_ANALYSIS_SHAREDMEMORY_H
