// The solver's entry point.

#ifndef BERTH_SOLVER_SOLVE_H
#define BERTH_SOLVER_SOLVE_H

#include "Solver/Options.h"
#include "Solver/Problem.h"

namespace berth::solver {

/// What a solve learned and spent. Like the solution, it is the same on any
/// number of threads.
struct Statistics {
  /// No packing is lower than this.
  Bytes lowerBound = 0;
  /// What was charged to the budget.
  Work work = 0;
};

/// Packs a problem that passes `checkProblem` as low as the budget allows.
/// Buffers of size 0 or with an empty lifetime get offset 0.
Solution solve(const Problem &problem, const Options &options = {},
               Statistics *statistics = nullptr);

} // namespace berth::solver

#endif // BERTH_SOLVER_SOLVE_H
