// The run-time routines of sequences and tapes whose meaning the verifier
// relies on. Planned IR tells them apart by name, so those names are part of
// its stored format, and are stated here for both the lowering and the checks.

#ifndef BERTH_DIALECT_ROUTINES_H
#define BERTH_DIALECT_ROUTINES_H

#include "mlir/IR/Operation.h"

namespace berth {

enum class RoutineRole {
  /// Adds a reference to a block.
  Retain,
  /// Drops a reference to a block.
  Release,
  /// Gives back a block that has no references left.
  Dispose,
  /// Returns whether a block is not the null one.
  Exists,
  /// Returns the data of a block, as a memref.
  Data,
  /// Reads a field of a block.
  Get,
  /// Writes a field of a block.
  Set,
};

/// Returns the word that starts the name of each routine with `role`, after the
/// prefix of its container: "release", for `berth.seq.release_box`.
llvm::StringRef verbOf(RoutineRole role);

/// Whether `op` is a routine with `role`, or a call of one.
bool isRoutine(mlir::Operation *op, RoutineRole role);

} // namespace berth

#endif // BERTH_DIALECT_ROUTINES_H
