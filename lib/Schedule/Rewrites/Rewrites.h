// The rewrites of a graph. None changes the order of any sum, and none is kept
// where it raises the load.

#ifndef BERTH_SCHEDULE_REWRITES_REWRITES_H
#define BERTH_SCHEDULE_REWRITES_REWRITES_H

#include "Schedule/Graph/Graph.h"

namespace berth::schedule {

/// Readers of a transpose, broadcast, slice, copy or fill read its source, and
/// what nothing reads is not computed.
void absorbCopies(Graph &graph);

/// An elementwise node becomes part of its reader.
void fuseElementwise(Graph &graph);

/// What is copied into a padded, joined or result tensor is made there.
void writeInPlaceOfCopies(Graph &graph);

/// Finds the order with the least peak.
void reorder(Graph &graph);

/// A value with readers far apart is made again for the later ones, where that
/// adds at most `slack` times the time that passes between them.
void remakeValues(Graph &graph, double slack);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_REWRITES_REWRITES_H
