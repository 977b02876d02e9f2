// The solver's entry point.

#ifndef BERTH_SOLVER_SOLVE_H
#define BERTH_SOLVER_SOLVE_H

#include "Solver/Problem.h"

#include <cstdint>

namespace berth::solver {

struct Options {
  /// How many threads may search; 0 means all cores. It never changes the
  /// answer.
  unsigned threads = 0;
};

/// Packs a problem that passes `checkProblem` as low as it can. Buffers of size
/// 0 or with an empty lifetime get offset 0.
Solution solve(const Problem &problem, const Options &options = {});

} // namespace berth::solver

#endif // BERTH_SOLVER_SOLVE_H
