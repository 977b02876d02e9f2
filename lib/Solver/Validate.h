// Checks a problem before it is solved and a solution after. Shares no code
// with the search, so that one mistake cannot hide in both.

#ifndef BERTH_SOLVER_VALIDATE_H
#define BERTH_SOLVER_VALIDATE_H

#include "Solver/Problem.h"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace berth::solver {

/// The first thing found wrong.
struct Violation {
  /// Indices of the buffers at fault, ascending: two for a clash, and none if
  /// the fault is the whole problem's or solution's.
  std::vector<size_t> buffers;
  std::string message;
};

/// Checks the invariants in Problem.h, and that all sizes and alignments add up
/// to less than 2^62, so that no sum in the solver overflows.
[[nodiscard]] std::optional<Violation> checkProblem(const Problem &problem);

/// Checks the problem, then that every offset is aligned, that no two buffers
/// share a byte at one time, and that `height` and `maxLoad` are exact.
[[nodiscard]] std::optional<Violation> validate(const Problem &problem,
                                                const Solution &solution);

} // namespace berth::solver

#endif // BERTH_SOLVER_VALIDATE_H
