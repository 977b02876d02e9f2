// The least height of a tiny problem, by a method too plain to be wrong.

#ifndef BERTH_UNITTESTS_SOLVER_BRUTEFORCE_H
#define BERTH_UNITTESTS_SOLVER_BRUTEFORCE_H

#include "Solver/Problem.h"

namespace berth::solver {

Bytes findLeastHeight(const Problem &problem);

} // namespace berth::solver

#endif // BERTH_UNITTESTS_SOLVER_BRUTEFORCE_H
