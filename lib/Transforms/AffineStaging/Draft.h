// A copy of some sibling nests in the one form that staging works on: `scf.for`
// loops of step 1 around `memref.load` and `memref.store`. It takes their place
// only if something comes of it.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_DRAFT_H
#define BERTH_TRANSFORMS_AFFINESTAGING_DRAFT_H

#include "Transforms/AffineStaging/Indices.h"

namespace berth::staging {

class Draft {
public:
  /// `nests` follow each other directly.
  explicit Draft(llvm::ArrayRef<mlir::Operation *> nests);

  mlir::Block &body() { return holder->getRegion().front(); }
  /// Whether `op` is in the draft, or in the nests that it copies.
  bool covers(mlir::Operation *op);

  /// Puts the draft in the place of the nests, which are left for the caller to
  /// erase. Where the condition is false, a copy of them runs as they were.
  void commit(llvm::function_ref<mlir::Value(IndexWriter &)> writeCondition);

private:
  void tidy();

  llvm::SmallVector<mlir::Operation *> nests;
  mlir::OwningOpRef<mlir::scf::ExecuteRegionOp> holder;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_DRAFT_H
