// Rewrites a forward and a reverse loop to keep checkpoints in place of tapes.
//
// The forward loop pushes nothing, and saves its state where the schedule says.
// Each reverse iteration brings a *working* copy of the state from the last
// checkpoint up to its own step, then runs as much of that step as its pushes
// need, on tapes of its own.

#ifndef BERTH_CONVERSION_TAPES_REVOLVE_H
#define BERTH_CONVERSION_TAPES_REVOLVE_H

#include "Conversion/Tapes/Replay.h"

namespace berth::tape {

struct Revolved {
  /// Whether a reverse iteration runs its own step, or any part of it.
  bool runsOwnStep;
  /// To be promoted once no op is referred to.
  llvm::SmallVector<mlir::Value> counters;
};

Revolved revolve(const Replay &replay, int64_t checkpoints,
                 const Policy &policy);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_REVOLVE_H
