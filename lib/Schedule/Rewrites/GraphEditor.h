// Tries a change to a graph, and keeps it only if the live bytes do not rise.
//
// A change is judged by the most live bytes at the positions that it affects,
// and not by the max load of the whole: a later rewrite may remove that peak.

#ifndef BERTH_SCHEDULE_REWRITES_GRAPHEDITOR_H
#define BERTH_SCHEDULE_REWRITES_GRAPHEDITOR_H

#include "Schedule/Graph/TensorUsers.h"
#include "Schedule/Rewrites/RewriteLog.h"
#include "Support/LiveBytesTree.h"
#include "llvm/ADT/MapVector.h"

namespace berth::schedule {

/// Nodes keep their positions until the editor is destroyed.
class GraphEditor {
public:
  explicit GraphEditor(TensorGraph &graph);
  ~GraphEditor();

  const GraphNode &operator[](int position) const {
    return graph.nodes[position];
  }
  int size() const { return int(graph.nodes.size()); }

  /// Each adds to the pending change.
  void replace(int position, GraphNode node);
  void erase(int position) { replace(position, {}); }

  /// Keeps the pending change, or undoes it if it raises the live bytes.
  RefusalText commit();
  void undo();

  /// Returns why the readers of the node's output cannot take the node's place,
  /// if they cannot.
  RefusalText checkInlinable(int position) const;

  TensorGraph &graph;
  TensorUsers users;

private:
  void put(int position, GraphNode node);
  Interval changedPositions() const;
  void moveLiveBytes(int tensor, Interval from, Interval to);

  LiveBytesTree live;
  /// What the pending change has replaced, by position and by tensor.
  llvm::SmallMapVector<int, GraphNode, 4> oldNodes;
  llvm::SmallMapVector<int, Interval, 8> oldLifetimes;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_REWRITES_GRAPHEDITOR_H
