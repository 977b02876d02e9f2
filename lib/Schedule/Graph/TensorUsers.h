// Which nodes write and read each tensor, and so when it is live.

#ifndef BERTH_SCHEDULE_GRAPH_TENSORUSERS_H
#define BERTH_SCHEDULE_GRAPH_TENSORUSERS_H

#include "Schedule/Graph/TensorGraph.h"
#include "Support/Interval.h"

namespace berth::schedule {

/// The writers and readers of a graph's tensors. The readers of an external
/// tensor that adds nothing to the live bytes are left out.
class TensorUsers {
public:
  explicit TensorUsers(const TensorGraph &graph);

  /// Each returns positions of nodes, in ascending order.
  llvm::ArrayRef<int> readersOf(int tensor) const { return readers[tensor]; }
  llvm::ArrayRef<int> writersOf(int tensor) const { return writers[tensor]; }

  /// Returns the positions at which `tensor` is live. They include -1 for an
  /// input, and the number of nodes for a tensor that outlives the graph.
  Interval lifetimeOf(int tensor) const;
  /// Returns the last position of that lifetime.
  int lastUseOf(int tensor) const { return int(lifetimeOf(tensor).end) - 1; }
  bool isGathered(int tensor) const;

  /// Records the accesses of the node at `position`, which may be to new
  /// tensors.
  void add(int position);
  /// Forgets the accesses of the node at `position`.
  void remove(int position);

private:
  const TensorGraph &graph;
  std::vector<llvm::SmallVector<int, 2>> readers, writers;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_TENSORUSERS_H
