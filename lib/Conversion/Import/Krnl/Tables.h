// onnx-mlir's sequence is a table: a memref of memrefs, which plain ops touch
// too. Slots hold values and a table holds buffers, so tables become slots only
// if no write to a buffer in one could show the difference.

#ifndef BERTH_CONVERSION_IMPORT_KRNL_TABLES_H
#define BERTH_CONVERSION_IMPORT_KRNL_TABLES_H

#include "Conversion/Import/Krnl/Krnl.h"

namespace berth::krnl {

/// The table that a `krnl.seq*` op works on or, for `seqalloc`, makes.
mlir::Value tableOf(mlir::Operation *op);
/// The position that it names, as an index.
mlir::Value positionOf(mlir::OpBuilder &builder, mlir::Operation *op);
/// Whether a `seqextract` moves its element out.
bool movesOut(mlir::Operation *op);
/// The length of the table that a `seqalloc` makes.
mlir::Value lengthOf(mlir::OpBuilder &builder, mlir::Operation *op);

inline mlir::Type entryTypeOf(mlir::Value table) {
  return mlir::cast<mlir::MemRefType>(table.getType()).getElementType();
}

/// Tables that may be one another, or hold one buffer.
struct Group {
  llvm::SmallVector<mlir::Value> tables;
  /// The `krnl.seq*` ops on them.
  llvm::SmallVector<mlir::Operation *> ops;
  bool canBeSlots = true;
  /// Whether code outside the module has any of them.
  bool meetsC = false;
  /// Whether a buffer in one is also held elsewhere, and whether one is written
  /// after it moves out.
  bool hasViews = false, writesMoved = false;
};

/// Rewrites all ops on `tables`, and the signatures that have them.
void turnIntoSlots(llvm::ArrayRef<mlir::Value> tables);

/// Rewrites their ops as allocations, loads, stores and copies.
void writeAsPlainOps(mlir::ModuleOp module, llvm::ArrayRef<Group> groups,
                     const Policy &policy);

} // namespace berth::krnl

#endif // BERTH_CONVERSION_IMPORT_KRNL_TABLES_H
