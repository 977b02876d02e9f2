// Collects what the ops of a module say about addresses. Alignments.h carries
// that back to the buffers.

#ifndef BERTH_TRANSFORMS_BOUNDARY_ALIGNMENTASSUMPTIONS_H
#define BERTH_TRANSFORMS_BOUNDARY_ALIGNMENTASSUMPTIONS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/CallInterfaces.h"

namespace berth {

struct AlignmentAssumptions {
  /// The byte at `offset` from the first element of `memref` is aligned to
  /// `bytes`, a power of two.
  struct AlignedByte {
    mlir::Value memref;
    int64_t bytes = 1;
    /// None if it is not constant.
    std::optional<int64_t> offset;
  };

  llvm::SmallVector<AlignedByte> assumptions;
  /// The memrefs whose address an op may give to code outside the module.
  llvm::SmallVector<mlir::Value> exposed;
  /// The buffers whose address the program tests or rounds.
  llvm::DenseSet<mlir::Value> tested;
  /// The memrefs that are put in memory, by type. A load may give any of them.
  llvm::DenseMap<mlir::Type, llvm::SmallVector<mlir::Value>> stored;
  llvm::SmallVector<mlir::CallOpInterface> indirectCalls;
};

AlignmentAssumptions
findAlignmentAssumptions(mlir::ModuleOp module,
                         mlir::SymbolTableCollection &symbols);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_ALIGNMENTASSUMPTIONS_H
