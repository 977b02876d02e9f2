// Memrefs of memrefs whose every entry is stored and loaded in plain sight.

#ifndef BERTH_ANALYSIS_TABLES_H
#define BERTH_ANALYSIS_TABLES_H

#include "Analysis/FlowGraph.h"

namespace berth {

struct Table {
  /// A `memref.alloc`.
  mlir::Value value;
  /// Each has the entry as its first operand.
  llvm::SmallVector<mlir::Operation *> stores;
  llvm::SmallVector<mlir::Operation *> loads;
};

/// Whether a call does no more with the table that it is given than to look at
/// entries until it returns.
using OnlyLooks = llvm::function_ref<bool(mlir::OpOperand &)>;

/// None if `value` is no table, or if something else may get at its entries.
std::optional<Table> tableOf(mlir::Value value, const FlowGraph &graph,
                             OnlyLooks onlyLooks);

} // namespace berth

#endif // BERTH_ANALYSIS_TABLES_H
