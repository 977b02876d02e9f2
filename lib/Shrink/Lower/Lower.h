// Puts a section's graph, with its tiles, in the place of the section's ops.

#ifndef BERTH_SHRINK_LOWER_LOWER_H
#define BERTH_SHRINK_LOWER_LOWER_H

#include "Shrink/Lift/Sections.h"
#include "Shrink/Tiles/Nest.h"

namespace berth::graph {

/// Writes the new ops after the section's last, and returns their work. The old
/// ones stay, since other sections may use their values.
double lower(const Section &section, const Axes &axes,
             llvm::ArrayRef<Tiles> loops, const Policy &policy);

} // namespace berth::graph

#endif // BERTH_SHRINK_LOWER_LOWER_H
