// Whether the iterations of a forward loop can be run again during its reverse
// loop, on a copy of its state, and give the same values.

#ifndef BERTH_CONVERSION_TAPES_REPLAY_H
#define BERTH_CONVERSION_TAPES_REPLAY_H

#include "Analysis/Spread.h"
#include "Conversion/Tapes/Sweeps.h"

namespace berth::tape {

struct Replay {
  /// It has an obstacle if the loop cannot be replayed.
  Sweep sweep;
  /// With what the loop carries, its state: the buffers from outside that it
  /// changes.
  llvm::SmallVector<mlir::Value> changed;
  /// Those that it only reads, and that change before it is replayed.
  llvm::SmallVector<mlir::Value> saved;
  /// The ops that only write what the loop never reads, which a replay leaves
  /// out.
  llvm::DenseSet<mlir::Operation *> outputs;
  /// The arguments that its callees only read, by name and number.
  llvm::DenseSet<std::pair<mlir::Attribute, unsigned>> onlyRead;
  /// The program's frees of what is popped.
  llvm::SetVector<mlir::Operation *> frees;
};

/// One for each taped loop that is not within a loop that can be replayed.
llvm::SmallVector<Replay, 0> findReplays(const FunctionModel &model,
                                         Spreads &spreads);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_REPLAY_H
