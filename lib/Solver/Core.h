// A core is some of a part's items, taken as a part of their own. What they do
// not fit within, the whole part does not fit within either.

#ifndef BERTH_SOLVER_CORE_H
#define BERTH_SOLVER_CORE_H

#include "Solver/Part.h"

namespace berth::solver {

/// The chosen items in the order given, over as few sections as keeps them
/// meeting as before. There must be at least one, and a buffer's pieces must
/// all be there, in their order.
Part extractCore(const Part &part, std::span<const ItemId> chosen, Work &work);

/// Replaces the sections by maximal sets of items that meet in pairs. With gaps
/// these can be heavier than any section, and are often far fewer. The same
/// pairs meet afterwards, but sections are no longer in order of time. Does
/// nothing to a core that has no gaps or is large.
void widenToCliques(Part &core, Work &work);

} // namespace berth::solver

#endif // BERTH_SOLVER_CORE_H
