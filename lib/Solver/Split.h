// Reduces a problem to parts.

#ifndef BERTH_SOLVER_SPLIT_H
#define BERTH_SOLVER_SPLIT_H

#include "Solver/Part.h"

namespace berth::solver {

struct Split {
  /// They leave out buffers that take no room. The least height of each is that
  /// of its buffers.
  std::vector<Part> parts;
  Bytes maxLoad = 0;
};

Split splitIntoParts(const Problem &problem);

} // namespace berth::solver

#endif // BERTH_SOLVER_SPLIT_H
