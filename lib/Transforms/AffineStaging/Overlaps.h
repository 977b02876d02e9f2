// Whether the arrays of a nest share elements. The model takes each array to be
// apart from the others, with one element for each subscript. That is proven
// from where the memrefs come from, or else tested when the program runs.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_OVERLAPS_H
#define BERTH_TRANSFORMS_AFFINESTAGING_OVERLAPS_H

#include "Analysis/Provenance.h"
#include "Transforms/AffineStaging/Indices.h"
#include "Transforms/AffineStaging/Nest.h"

namespace berth::staging {

/// What is left to be tested. Its memrefs are defined before the nest.
struct Guard {
  bool isEmpty() const { return apart.empty() && injective.empty(); }
  /// An `i1` that says whether all of it holds.
  mlir::Value write(IndexWriter &out) const;

  llvm::SmallVector<std::pair<mlir::Value, mlir::Value>> apart;
  llvm::SmallVector<mlir::Value> injective;
};

/// Marks the arrays of `nest` that are tangled where no test can help.
Guard separateArrays(Nest &nest, const Ceilings &ceilings,
                     Provenance &provenance);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_OVERLAPS_H
