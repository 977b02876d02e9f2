// The dimensions along which each tensor can be cut: the finest ones that every
// use of it respects. They need not be the ones that the program gave it, which
// is how tiles pass through reshapes.

#ifndef BERTH_SCHEDULE_TILE_AXES_H
#define BERTH_SCHEDULE_TILE_AXES_H

#include "Schedule/Graph/Users.h"
#include "llvm/ADT/BitVector.h"

namespace berth::schedule {

/// One use of a tensor, by dimension. It is empty for what is not in memory.
struct Indexing {
  Coordinates coordinates;
  /// For each loop, the one dimension that it steps through, if there is one.
  llvm::SmallVector<int, 7> dimensions;
};

class Axes {
public:
  explicit Axes(const Graph &graph);

  const Shape &shapeOf(int tensor) const { return shapes[tensor]; }
  /// Whether it has to be stored whole.
  bool isRigid(int tensor) const { return rigid.test(tensor); }
  const Indexing &ofRead(int position, unsigned read) const {
    return reaches[position][read];
  }
  const Indexing &ofOutput(int position, unsigned output) const {
    return reaches[position][graph.nodes[position].reads.size() + output];
  }

  const Graph &graph;
  const Users users;

private:
  void chooseShape(int tensor);

  std::vector<Shape> shapes;
  llvm::BitVector rigid;
  std::vector<llvm::SmallVector<Indexing, 0>> reaches;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_TILE_AXES_H
