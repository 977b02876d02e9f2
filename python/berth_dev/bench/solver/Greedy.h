// The baseline: first fit, largest buffer first.

#ifndef BERTH_BENCH_SOLVER_GREEDY_H
#define BERTH_BENCH_SOLVER_GREEDY_H

#include "berth/Solver.h"

namespace berth::solver {

/// Sets the offsets and the height, unless the quadratic cost is out of reach.
std::optional<Solution> packBySize(const Problem &problem);

} // namespace berth::solver

#endif // BERTH_BENCH_SOLVER_GREEDY_H
