// Provides the memory that buffers lie in. An arena comes from one of:
//
//   the heap      %arena = memref.alloc() {berth.arena} : memref<256xi8>
//   a global      %arena = memref.get_global @f_workspace {berth.arena}
//   the caller    func.func @f(..., %arena: memref<?xi8> {berth.arena})
//
// Each call of an internal function allocates the callee's workspace, and the
// caller's own placement then treats that as any other buffer.

#ifndef BERTH_PLACEMENT_REWRITE_ARENAS_H
#define BERTH_PLACEMENT_REWRITE_ARENAS_H

#include "Analysis/Sizes/SizeMaterializer.h"
#include "Placement/Assign/PlacementDecision.h"

namespace berth {

/// The memrefs of which the buffers of one function become views.
struct BackingMemory {
  /// Each arena of the plan; null for one that is not needed.
  llvm::SmallVector<mlir::Value> arenas;
  /// Each reused output, by the number of its result.
  llvm::SmallDenseMap<int64_t, mlir::Value> outputs;
};

/// Writes the arenas and the reused outputs at the start of the function.
/// Fails, with an error, if a symbol that it needs is taken.
mlir::FailureOr<BackingMemory>
writeBackingMemory(const FunctionAnalyses &analyses,
                   const PlacementDecision &decision, SizeMaterializer &sizes);

} // namespace berth

#endif // BERTH_PLACEMENT_REWRITE_ARENAS_H
