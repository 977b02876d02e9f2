// Decides where each element comes from, so that it is copied only if it must
// be. The program is on memrefs, and no op of it is changed.

#ifndef BERTH_CONVERSION_SEQUENCES_ELEMENTS_H
#define BERTH_CONVERSION_SEQUENCES_ELEMENTS_H

#include "Analysis/Spread.h"
#include "Conversion/Sequences/Sequence.h"
#include "Dialect/Rows.h"
#include "llvm/ADT/MapVector.h"

namespace berth::sequence {

/// An allocation that a box takes the place of.
struct Birth {
  enum class Kind {
    /// A new box.
    Fresh,
    /// It starts as a copy of an element: that element's own box will do, if
    /// nothing else has it.
    Unshared,
    /// The same for a buffer that lives on its own, which Place then frees. A
    /// pool cannot give its boxes away, so there it stays a copy.
    Taken,
  };

  Kind kind = Kind::Fresh;
  mlir::memref::CopyOp copy = nullptr;
  AtOp original = nullptr;
};

/// What an `insert` or a `store` puts in its row.
struct Source {
  enum class Kind {
    /// The box of an `at` or of a birth.
    Shared,
    /// A box that points to a constant, or to an argument that never changes.
    Lent,
    Copied,
  };

  Kind kind = Kind::Copied;
  mlir::Value buffer;
};

struct Elements {
  llvm::MapVector<mlir::Operation *, Birth> births;
  llvm::DenseMap<mlir::Operation *, Source> sources;
  /// For each `at` and each birth, where its memref gets to.
  llvm::DenseMap<mlir::Operation *, Spread> spreads;
};

/// Gives each `at` whose result is written, or outlives it, a copy. Each `at`
/// is then a view of its box, and nothing frees it.
void isolateViews(const Program &program, const Policy &policy);

Elements decideElements(const FunctionModel &model, Spreads &spreads,
                        const SteadyArguments &steady, const Policy &policy);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_ELEMENTS_H
