// The dimensions along which each tensor can be tiled: the finest ones that
// every access to it respects. They need not be the ones that the program gave
// it, which is how tiles pass through reshapes. A tensor that is written as
// 6x4 and read as 2x12 has the dimensions 2x3x4, if no loop of either op spans
// two of those, and otherwise coarser ones.

#ifndef BERTH_SCHEDULE_TILE_TILEABLEDIMS_H
#define BERTH_SCHEDULE_TILE_TILEABLEDIMS_H

#include "Schedule/Graph/TensorUsers.h"

namespace berth::schedule {

/// One access to a tensor, in terms of its tileable dimensions.
struct DimIndexing {
  /// The subscript in each dimension. There is none for what is not in memory.
  Coordinates coordinates;
  /// For each loop, the one dimension that it steps through, or `none`.
  llvm::SmallVector<int, 7> dimensions;
};

class TileableDims {
public:
  explicit TileableDims(const TensorGraph &graph);

  const Shape &shapeOf(int tensor) const { return shapes[tensor]; }
  /// Returns why `tensor` must be stored whole; empty if it need not be.
  llvm::StringRef whyUntileable(int tensor) const { return obstacles[tensor]; }

  const DimIndexing &indexingOfRead(int position, unsigned read) const {
    return indexings[position][read];
  }
  const DimIndexing &indexingOfOutput(int position, unsigned output) const {
    return indexings[position][graph.nodes[position].reads.size() + output];
  }
  /// Returns the tensors that a node reads for the last time, and could write
  /// its first output over.
  llvm::ArrayRef<int> dyingOperandsOf(int position) const {
    return dyingOperands[position];
  }

  const TensorGraph &graph;
  const TensorUsers users;

private:
  void chooseShape(int tensor);
  DimIndexing indexingOf(const GraphNode &node,
                         const TensorAccess &access) const;

  std::vector<Shape> shapes;
  std::vector<llvm::StringRef> obstacles;
  /// For each node, those of its reads and then those of its outputs.
  std::vector<llvm::SmallVector<DimIndexing, 0>> indexings;
  std::vector<llvm::SmallVector<int, 2>> dyingOperands;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_TILE_TILEABLEDIMS_H
