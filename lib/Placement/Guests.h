// Moves buffers out of an arena, into results that are not live.

#ifndef BERTH_PLACEMENT_GUESTS_H
#define BERTH_PLACEMENT_GUESTS_H

#include "Placement/Decision.h"
#include "berth/Solver.h"

namespace berth {

/// The buffers of one arena, and their offsets.
struct Packed {
  /// For each buffer of `problem`, its index in the plan.
  llvm::SmallVector<size_t> members;
  solver::Problem problem;
  solver::Solution solution;
};

/// If that makes the arena smaller, makes some of its buffers guests of those
/// `hosts` that are in its memory space, and leaves the others in `arena`.
void lodgeGuests(const Facts &facts, llvm::ArrayRef<Host> hosts, Packed &arena,
                 Decision &decision);

} // namespace berth

#endif // BERTH_PLACEMENT_GUESTS_H
