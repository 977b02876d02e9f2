// Prepares memref tables (memrefs of memrefs) so that their entries get freed.
//
// A heap buffer in a table is freed when neither an entry nor an owner has it.
// Each entry that the table drops is loaded one last time, so that it has an
// owner, and is then freed as any other buffer is. An entry that is not set
// refers to a *sentinel*: a global that no allocation can be taken for.
//
//   %t = memref.alloc()             %t = memref.alloc()
//                                   (store the sentinel in each entry)
//                                   %old = memref.load %t[%i]
//   memref.store %a, %t[%i]    =>   memref.store %a, %t[%i]
//                                   memref.rank %old
//                                   (load each entry, and store the sentinel)

#ifndef BERTH_PLACEMENT_PREPARE_MEMREFTABLES_H
#define BERTH_PLACEMENT_PREPARE_MEMREFTABLES_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// Inlines the calls that may fill a table or return one. Who may still hold a
/// buffer is known only within a function, so a callee that stores buffers in a
/// table would leak them. Returns whether there were any.
bool inlineTableCalls(mlir::ModuleOp module, const Program &program);

/// Has each table of heap buffers start with sentinels, and load each entry
/// that it drops: when the entry is overwritten, and when the table dies.
/// Returns whether it changed the function.
bool releaseTableEntries(const FunctionAnalyses &analyses,
                         const StorageAssignment &assignment);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_MEMREFTABLES_H
