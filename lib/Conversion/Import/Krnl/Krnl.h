// The steps of importing the `krnl` dialect.

#ifndef BERTH_CONVERSION_IMPORT_KRNL_KRNL_H
#define BERTH_CONVERSION_IMPORT_KRNL_KRNL_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth::krnl {

/// The name of `op` within the dialect; empty if it is of another.
inline llvm::StringRef nameOf(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  return name.consume_front("krnl.") ? name : "";
}

/// Null unless `value` is a memref of the identity layout.
inline mlir::MemRefType denseTypeOf(mlir::Value value) {
  auto type = mlir::dyn_cast<mlir::MemRefType>(value.getType());
  return type && type.getLayout().isIdentity() ? type : nullptr;
}

/// Whether the dialect of `op` is loaded, and is not our stand-in.
bool hasRealDialect(mlir::Operation *op);

/// `global`, `memcpy`, `region` and `entry_point`.
mlir::LogicalResult importSurroundings(mlir::ModuleOp module,
                                       const Policy &policy);

mlir::LogicalResult importMemcpy(mlir::Operation *op, const Policy &policy);

/// `getref`.
mlir::LogicalResult importPools(mlir::ModuleOp module, const Policy &policy);

/// A memref that only holds one table gives way to values.
void promoteCarriers(mlir::ModuleOp module);

/// `seq*`, and the plain ops on the same tables.
mlir::LogicalResult importTables(mlir::ModuleOp module, const Policy &policy);

} // namespace berth::krnl

#endif // BERTH_CONVERSION_IMPORT_KRNL_KRNL_H
