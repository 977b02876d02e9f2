// How much of the scratchpad a plan takes.

#ifndef BERTH_COMPILER_SCRATCHPAD_H
#define BERTH_COMPILER_SCRATCHPAD_H

#include "Plan/Plan.h"

namespace berth {

/// The most that one call from outside has in the scratchpad.
struct ScratchpadUse {
  bool isBounded() const { return !largest || largest->bytes; }

  int64_t bytes = 0;
  /// The largest buffer in the scratchpad. One that has no bound counts as
  /// largest.
  std::optional<PlannedBuffer> largest;
};

ScratchpadUse scratchpadUseOf(const Plan &plan, mlir::MLIRContext *context);

/// Reports that the program's own buffers, with nothing staged, have no bound
/// or exceed `capacity`.
void reportOwnBuffers(const ScratchpadUse &use, int64_t capacity);

} // namespace berth

#endif // BERTH_COMPILER_SCRATCHPAD_H
