// The rewrites of a graph. None changes the order of any sum, and none is kept
// where it raises the live bytes. Each source file shows an example.

#ifndef BERTH_SCHEDULE_REWRITES_REWRITES_H
#define BERTH_SCHEDULE_REWRITES_REWRITES_H

#include "Schedule/Rewrites/RewriteLog.h"

namespace berth::schedule {

/// Makes the readers of a transpose, broadcast, slice, copy or fill read its
/// source, and erases the nodes whose outputs are not read.
void absorbCopies(TensorGraph &graph, RewriteLog &log);

/// Makes each elementwise node part of its reader.
void fuseElementwise(TensorGraph &graph, RewriteLog &log);

/// Computes what is copied into a padded, concatenated or result tensor there.
void elideConcats(TensorGraph &graph, RewriteLog &log);

/// Puts the nodes in the order with the least max load that it can find.
void reorder(TensorGraph &graph);

/// Computes a tensor again for readers that come long after the others, where
/// that adds at most `slowdown` times the nominal time between them.
void rematerialize(TensorGraph &graph, double slowdown, RewriteLog &log);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_REWRITES_REWRITES_H
