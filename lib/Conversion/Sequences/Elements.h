// Decides where the block of each element comes from, so that an element is
// copied only if it must be. The program is on memrefs.

#ifndef BERTH_CONVERSION_SEQUENCES_ELEMENTS_H
#define BERTH_CONVERSION_SEQUENCES_ELEMENTS_H

#include "Analysis/ForwardAliases.h"
#include "Dialect/Containers.h"
#include "berth/Policy.h"
#include "llvm/ADT/MapVector.h"

namespace berth::sequence {

/// A `memref.alloc` whose buffer is the data of an element block instead.
struct InPlaceAllocation {
  enum class Kind {
    /// It gets a new block.
    New,
    /// It starts as a copy of an element, and takes that element's own block if
    /// nothing else holds it.
    Unshared,
    /// The same, for a buffer that then lives on its own and that placement
    /// frees. A pool cannot give its blocks away, so there it stays a copy.
    Taken,
  };

  Kind kind = Kind::New;
  /// Unless it is new: the copy that fills it, and the read of the element.
  mlir::memref::CopyOp copy = nullptr;
  AtOp original = nullptr;
};

/// What an `insert` or a `store` puts in its container.
struct ElementSource {
  enum class Kind {
    /// The block of an `at`, or of an allocation in place.
    Shared,
    /// A block that points to a constant, or to an argument that never changes.
    Borrowed,
    /// A new block with a copy.
    Copied,
  };

  Kind kind = Kind::Copied;
  /// Unless it is copied, the buffer that the element is all of.
  mlir::Value buffer;
};

struct ElementDecisions {
  /// Prints one line for `op`, if anything was decided for it.
  void print(mlir::Operation *op, llvm::raw_ostream &out) const;

  llvm::MapVector<mlir::Operation *, InPlaceAllocation> allocations;
  llvm::DenseMap<mlir::Operation *, ElementSource> sources;
  /// The aliases of the result of each `at` and each allocation in place.
  llvm::DenseMap<mlir::Operation *, ForwardAliases> aliases;
};

/// Gives a copy to each `at` whose result is written or is not confined. Each
/// `at` can then be a view of its block, and nothing frees it.
void copyWrittenElements(const Program &program, const Policy &policy);

/// Changes no op.
ElementDecisions decideElements(const FunctionModel &model,
                                ForwardAliasAnalysis &analysis,
                                const Policy &policy);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_ELEMENTS_H
