// The packer of last resort, for when time is up.

#ifndef BERTH_SOLVER_SHELVES_H
#define BERTH_SOLVER_SHELVES_H

#include "Solver/Part.h"

namespace berth::solver {

/// Puts the items that have `noOffset` above all that have one, in linear time.
/// Pinned items must have theirs.
Packing shelveTheRest(const Part &part, std::vector<Units> offsets);

} // namespace berth::solver

#endif // BERTH_SOLVER_SHELVES_H
