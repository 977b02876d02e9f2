// onnx-mlir's sequence is a table: a memref of memrefs, which plain ops touch
// too. Slots hold values and a table holds buffers, so tables become slots only
// if no write to a buffer in one could show the difference.

#ifndef BERTH_IMPORT_TABLES_H
#define BERTH_IMPORT_TABLES_H

#include "Import/Krnl.h"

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

/// `memref` as a `type`, by a cast if one is needed.
mlir::Value castTo(mlir::ImplicitLocOpBuilder &builder, mlir::Value memref,
                   mlir::Type type);

/// Rewrites all ops on `tables`, and the signatures that have them.
void turnIntoSlots(llvm::ArrayRef<mlir::Value> tables);

/// Rewrites `ops` as allocations, loads, stores and copies. With `freesEntries`,
/// a `seqdealloc` frees each entry itself; otherwise Place does.
void writeAsPlainOps(llvm::ArrayRef<mlir::Operation *> ops, bool freesEntries,
                     mlir::SymbolTableCollection &symbols,
                     const Policy &policy);

} // namespace berth::krnl

#endif // BERTH_IMPORT_TABLES_H
