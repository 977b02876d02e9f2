// Tries a change to a graph, and keeps it only if the load does not rise.
//
// A change is judged by the highest load among the positions that it affects,
// and not by the peak of the whole: a later rewrite may remove that peak.

#ifndef BERTH_SCHEDULE_REWRITES_EDITOR_H
#define BERTH_SCHEDULE_REWRITES_EDITOR_H

#include "Schedule/Graph/Users.h"
#include "llvm/ADT/MapVector.h"

namespace berth::schedule {

/// Nodes keep their positions until the editor is destroyed.
class Editor {
public:
  explicit Editor(Graph &graph);
  ~Editor();

  const Node &operator[](int position) const { return graph.nodes[position]; }
  int size() const { return int(graph.nodes.size()); }

  void replace(int position, Node node);
  void erase(int position) { replace(position, {}); }

  /// Each ends the change. The first says whether it was kept.
  bool keepUnlessWorse();
  void undo();

  /// The output of the node, if it is a whole temporary that has no other
  /// writer, and whose readers all say which elements they take.
  std::optional<int> soleOutputOf(int position) const;
  bool isGathered(int tensor) const;

  Graph &graph;
  Users users;

private:
  void put(int position, Node node);
  void moveLoad(int tensor, Life from, Life to);

  std::vector<int64_t> loads;
  llvm::SmallMapVector<int, Node, 4> oldNodes;
  llvm::SmallMapVector<int, Life, 8> oldLives;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_REWRITES_EDITOR_H
