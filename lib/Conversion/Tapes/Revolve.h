// Rewrites a forward and a reverse loop to keep checkpoints in place of tapes.
//
//   scf.for %i ... {              scf.for %i ... {
//     push %t, %x                   scf.if %isCheckpoint { save the state }
//     step                          step
//   }                       =>    }
//   scf.for %j ... {              scf.for %j ... {
//     %x = pop %t                   restore the last checkpoint
//                                   replay steps up to this one, saving some
//                                   push %own, %x
//                                   %x = pop %own
//
// The replays run on a *working* copy of the state. Of its own step, a reverse
// iteration runs only as much as its pushes need, on tapes of its own.

#ifndef BERTH_CONVERSION_TAPES_REVOLVE_H
#define BERTH_CONVERSION_TAPES_REVOLVE_H

#include "Conversion/Tapes/IndexVariable.h"
#include "Conversion/Tapes/Replay.h"

namespace berth::tape {

struct CheckpointedLoop {
  /// Whether a reverse iteration runs its own step, or any part of it.
  bool runsOwnStep;
  /// The variables that the caller must promote.
  llvm::SmallVector<IndexVariable> variables;
};

CheckpointedLoop insertCheckpoints(const Replay &replay, int64_t checkpoints,
                                   const Policy &policy);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_REVOLVE_H
