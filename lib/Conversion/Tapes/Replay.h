// Decides whether the iterations of a forward loop can be *replayed*: run again
// during its reverse loop, on a copy of its state, with the same values.
//
// The *state* is what the loop carries, and the buffers from outside that it
// both reads and writes.

#ifndef BERTH_CONVERSION_TAPES_REPLAY_H
#define BERTH_CONVERSION_TAPES_REPLAY_H

#include "Conversion/Tapes/Sweeps.h"

namespace berth::tape {

struct Replay {
  bool isPossible() const { return !sweep.obstacle; }
  void print(llvm::raw_ostream &out) const;

  /// If the loop cannot be replayed, the obstacle of this says why.
  Sweep sweep;
  /// The buffers from outside that are part of the state.
  llvm::SmallVector<mlir::Value> stateBuffers;
  /// The buffers that the loop only reads, and that change before the replays
  /// are over. Each is copied once.
  llvm::SmallVector<mlir::Value> savedBuffers;
  /// The ops that only write what the loop never reads. A replay omits them.
  llvm::DenseSet<mlir::Operation *> outputWrites;
  /// The arguments that the loop's callees only read, by callee and number.
  llvm::DenseSet<std::pair<mlir::Attribute, unsigned>> readOnlyArguments;
  /// The program's frees of what is popped.
  llvm::SetVector<mlir::Operation *> frees;
};

struct FunctionReplays {
  mlir::FunctionOpInterface function;
  /// One for each taped loop that is not within a loop that can be replayed.
  llvm::SmallVector<Replay, 0> replays;
};

/// The replays of each function that pushes. Changes no op.
std::vector<FunctionReplays> findReplays(mlir::ModuleOp module);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_REPLAY_H
