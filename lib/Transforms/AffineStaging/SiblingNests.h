// Finds what to stage. A *nest* is an `affine.for` or a linalg op on memrefs.
// Nests that follow each other directly are staged together, so that data can
// stay in the scratchpad from one to the next. Pure ops and small allocations
// between them are moved out of the way:
//
//   linalg.fill outs(%a)              %b = memref.alloc()
//   %b = memref.alloc()          =>   linalg.fill outs(%a)
//   linalg.copy ins(%a) outs(%b)      linalg.copy ins(%a) outs(%b)

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_SIBLINGNESTS_H
#define BERTH_TRANSFORMS_AFFINESTAGING_SIBLINGNESTS_H

#include "Analysis/Program.h"
#include "Analysis/Sizes/ValueOrDim.h"
#include "berth/Options.h"

namespace berth::staging {

/// Constant upper bounds on indices and dimensions.
using SizeMaxima = llvm::DenseMap<ValueOrDim, int64_t>;

struct SiblingNests {
  mlir::Location location() const { return ops.front()->getLoc(); }

  llvm::SmallVector<mlir::Operation *, 2> ops;
  /// The known bounds of the sizes that the nests take from outside.
  SizeMaxima maxima;
  /// Whether a maximum may hold only because of the bounds that the user
  /// stated.
  bool areMaximaStated = false;
};

/// Returns the nests of `program` that may be staged, in the order of the text.
/// Each of the others gets a remark. An allocation is small if it has at most
/// `capacity` bytes. `bounds` hold for the arguments of `entry`, which may be
/// null.
std::vector<SiblingNests> findSiblingNests(const Program &program,
                                           int64_t capacity,
                                           mlir::FunctionOpInterface entry,
                                           llvm::ArrayRef<Bound> bounds);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_SIBLINGNESTS_H
