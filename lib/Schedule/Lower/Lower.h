// Puts a section's graph, with its tiles, in the place of the section's ops.

#ifndef BERTH_SCHEDULE_LOWER_LOWER_H
#define BERTH_SCHEDULE_LOWER_LOWER_H

#include "Schedule/Raise/Sections.h"
#include "Schedule/Tile/Nest.h"

namespace berth::schedule {

/// Writes the new ops after the section's last, and returns their work. The old
/// ones stay, since other sections may use their values.
double lower(const Section &section, const Axes &axes,
             llvm::ArrayRef<Tiles> loops, const Policy &policy);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_LOWER_LOWER_H
