// onnx-mlir's sequence is a table: a memref of memrefs, which plain ops touch
// too. Slots hold values and a table holds buffers, so tables become slots only
// if no write to a buffer in one could show the difference.

#ifndef BERTH_CONVERSION_IMPORT_KRNL_TABLES_H
#define BERTH_CONVERSION_IMPORT_KRNL_TABLES_H

#include "Conversion/Import/Krnl/SequenceOps.h"

namespace berth::krnl {

/// Tables that may be one another, or hold one buffer.
struct TableGroup {
  llvm::SmallVector<mlir::Value> tables;
  /// The `krnl.seq*` ops on them.
  llvm::SmallVector<mlir::Operation *> ops;
  bool canBeSlots = true;
  /// Whether code outside the module has any of them.
  bool isSeenByC = false;
  /// Whether a buffer in one of the tables is also held elsewhere.
  bool hasAliasedEntries = false;
  /// Whether a buffer is written after it moves out of its table.
  bool writesMoved = false;
};

/// Rewrites all ops on `tables`, and the signatures that have them.
void turnIntoSlots(llvm::ArrayRef<mlir::Value> tables);

/// Rewrites the ops of `groups` as allocations, loads, stores and copies.
void writeAsPlainOps(mlir::ModuleOp module, llvm::ArrayRef<TableGroup> groups,
                     const Policy &policy);

} // namespace berth::krnl

#endif // BERTH_CONVERSION_IMPORT_KRNL_TABLES_H
