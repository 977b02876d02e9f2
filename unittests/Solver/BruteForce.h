// The least height of a tiny problem, by a method too plain to be wrong.

#ifndef BERTH_UNITTESTS_SOLVER_BRUTEFORCE_H
#define BERTH_UNITTESTS_SOLVER_BRUTEFORCE_H

#include "berth/Solver.h"

namespace berth::solver {

/// For any sizes, but no pins and only spans that take the whole buffer.
Bytes findLeastHeight(const Problem &problem);

/// For any problem that passes `checkProblem`, if its sizes are a few bytes.
Bytes tryEveryOffset(const Problem &problem);

/// Whether two buffers at these offsets ever take the same byte.
bool shareBytes(const Buffer &a, Bytes atA, const Buffer &b, Bytes atB);

} // namespace berth::solver

#endif // BERTH_UNITTESTS_SOLVER_BRUTEFORCE_H
