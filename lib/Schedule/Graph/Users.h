// Which nodes write and read each tensor, and so when it is live.

#ifndef BERTH_SCHEDULE_GRAPH_USERS_H
#define BERTH_SCHEDULE_GRAPH_USERS_H

#include "Schedule/Graph/Graph.h"

namespace berth::schedule {

/// The positions from `first` to `last`, both included.
struct Life {
  int first = 0;
  int last = -1;

  bool operator==(const Life &) const = default;
};

/// It leaves out the readers of tensors that are given and take no room.
class Users {
public:
  explicit Users(const Graph &graph);

  /// Positions, ascending.
  llvm::ArrayRef<int> readersOf(int tensor) const { return readers[tensor]; }
  llvm::ArrayRef<int> writersOf(int tensor) const { return writers[tensor]; }
  /// It starts before the first node for an input, and ends after the last for
  /// a tensor that outlives the graph.
  Life lifeOf(int tensor) const;

  /// Takes note of the node at `position`, and of any new tensors.
  void add(int position);
  void remove(int position);

private:
  const Graph &graph;
  std::vector<llvm::SmallVector<int, 2>> readers, writers;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_USERS_H
