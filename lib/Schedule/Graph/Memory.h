// The live bytes of a graph that is not tiled.

#ifndef BERTH_SCHEDULE_GRAPH_MEMORY_H
#define BERTH_SCHEDULE_GRAPH_MEMORY_H

#include "Schedule/Graph/TensorUsers.h"

namespace berth::schedule {

/// Returns the bytes that are live at each node, if none writes in place.
std::vector<int64_t> liveBytesOf(const TensorGraph &graph,
                                 const TensorUsers &users);

/// Returns the tensors that `node` could write its first output over, if such a
/// tensor died there and the output had no other writer.
llvm::SmallVector<int, 2> inPlaceCandidates(const TensorGraph &graph,
                                            const GraphNode &node);

/// Returns the most bytes that are live at once. With `inPlace`, each node that
/// can write over a dying operand does so.
int64_t maxLoadOf(const TensorGraph &graph, bool inPlace);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_MEMORY_H
