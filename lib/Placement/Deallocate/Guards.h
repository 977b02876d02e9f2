// Writes the run-time test of whether a dying owner is the last one of its
// buffer. For an owner %a that retains %b:
//
//   %p = memref.extract_aligned_pointer_as_index %a
//   %q = memref.extract_aligned_pointer_as_index %b
//   %last = arith.cmpi ne, %p, %q
//   scf.if %last { ... }

#ifndef BERTH_PLACEMENT_DEALLOCATE_GUARDS_H
#define BERTH_PLACEMENT_DEALLOCATE_GUARDS_H

#include "Placement/Deallocate/Deallocations.h"
#include "Placement/Deallocate/OwnershipValues.h"

namespace berth {

/// Writes the aligned pointer of `memref`, marked as one that is only compared.
mlir::Value writeAddress(mlir::OpBuilder &builder, mlir::Value memref);

/// Has `builder` insert at `point`. An edge may need a new block for that.
void setInsertionPoint(mlir::OpBuilder &builder,
                       const DeallocationPoint &point);

/// Writes the guard of `free`, if it needs one. Returns a builder for the ops
/// that run only if the owner is the last to have its buffer.
mlir::OpBuilder writeIfLastOwner(mlir::OpBuilder &builder,
                                 const Deallocation &free,
                                 OwnershipValueWriter &ownershipValues);

/// Writes the body of a loop over entries, and returns the next carried values.
using EntryLoopBody = llvm::function_ref<llvm::SmallVector<mlir::Value>(
    mlir::OpBuilder &, mlir::ValueRange indices, mlir::ValueRange carried)>;

/// Writes loops over the entries of a memref table, and returns their results.
llvm::SmallVector<mlir::Value> writeEntryLoops(mlir::OpBuilder &builder,
                                               mlir::Value table,
                                               mlir::ValueRange initial,
                                               EntryLoopBody writeBody);

} // namespace berth

#endif // BERTH_PLACEMENT_DEALLOCATE_GUARDS_H
