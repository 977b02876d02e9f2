// The skyline packer for a part with no gaps or pins, in which one valley
// cannot affect another. That makes it quicker, and lets it look at a valley's
// walls.

#ifndef BERTH_SOLVER_TERRACES_H
#define BERTH_SOLVER_TERRACES_H

#include "Solver/Deadline.h"
#include "Solver/RangeTree.h"

namespace berth::solver {

enum class Fill {
  /// Of the items that fit in a valley, the first in the order goes there.
  Strict,
  /// Departs from the order to waste less, where waste there must be.
  Thrifty
};

class Terraces {
public:
  explicit Terraces(const Part &part);

  Packing pack(std::span<const ItemId> order, Fill fill, Work &work,
               const Deadline &deadline) const;

private:
  class Pass;

  /// All that a pass needs to know of an item, in one place.
  struct Brick {
    Range range;
    Units size = 0;
    ItemId id = 0;
    /// Whether it may need to lie above the level.
    bool aligned = false;
  };

  const Part &part;
  RangeTree tree;
  /// By their slots in the tree.
  std::vector<Brick> bricks;
  double meanSize = 0;
  /// A thrifty pass waits for a wall that is below this share of an item.
  double patience = 0;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_TERRACES_H
