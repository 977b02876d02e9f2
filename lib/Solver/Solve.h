// The solver's entry point, with what only tests and benchmarks need.

#ifndef BERTH_SOLVER_SOLVE_H
#define BERTH_SOLVER_SOLVE_H

#include "Solver/Rules.h"
#include "berth/Solver.h"

namespace berth::solver {

/// `solve` under the given rules. Sets `work` to what was charged to the
/// budget, which like the solution is the same on any number of threads.
Solution solve(const Problem &problem, const Options &options, Rules rules,
               Work &work);

} // namespace berth::solver

#endif // BERTH_SOLVER_SOLVE_H
