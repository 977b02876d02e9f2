// The steps of importing the `krnl` dialect.

#ifndef BERTH_CONVERSION_IMPORT_KRNL_KRNL_H
#define BERTH_CONVERSION_IMPORT_KRNL_KRNL_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth::krnl {

/// Returns the name of `op` within the dialect; empty if it is of another.
inline llvm::StringRef nameOf(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  return name.consume_front("krnl.") ? name : "";
}

/// Returns the type of `value` if that is a memref of the identity layout.
inline mlir::MemRefType denseTypeOf(mlir::Value value) {
  auto type = mlir::dyn_cast<mlir::MemRefType>(value.getType());
  return type && type.getLayout().isIdentity() ? type : nullptr;
}

/// Whether the dialect of `op` is loaded, and is not our stand-in.
bool hasRealDialect(mlir::Operation *op);

/// Replaces `krnl.global`, `memcpy`, `region` and `entry_point`.
mlir::LogicalResult importSurroundings(mlir::ModuleOp module,
                                       const Policy &policy);

/// Replaces one `krnl.memcpy`, unless its memrefs have no plain copy.
mlir::LogicalResult importMemcpy(mlir::Operation *op, const Policy &policy);

/// Gives each `krnl.getref` of a memory pool an allocation of its own.
mlir::LogicalResult importPools(mlir::ModuleOp module, const Policy &policy);

/// Turns each memref that only holds one table into SSA values.
void promoteCarriers(mlir::ModuleOp module);

/// Replaces the `krnl.seq*` ops, and the plain ops on the same tables.
mlir::LogicalResult importTables(mlir::ModuleOp module, const Policy &policy);

} // namespace berth::krnl

#endif // BERTH_CONVERSION_IMPORT_KRNL_KRNL_H
