// The parts of the validator that reading a file needs on their own.

#ifndef BERTH_SOLVER_VALIDATE_H
#define BERTH_SOLVER_VALIDATE_H

#include "berth/Solver.h"

namespace berth::solver {

/// All that `checkProblem` checks but clashes of pins.
[[nodiscard]] std::optional<Violation>
checkBuffers(const Problem &problem, std::span<const std::string> names);

/// Checks the offsets as `validate` does, but sets `height` and `maxLoad`
/// instead of checking them.
[[nodiscard]] std::optional<Violation>
checkAndMeasure(const Problem &problem, Solution &solution,
                std::span<const std::string> names = {});

} // namespace berth::solver

#endif // BERTH_SOLVER_VALIDATE_H
