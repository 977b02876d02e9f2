// Glues together items that make a rectangle: two with the same lifetime, one
// on the other, or two of the same size of which one begins as the other ends.
// That wastes no byte and leaves fewer items, though it can lose the best
// packing.

#ifndef BERTH_SOLVER_MERGING_H
#define BERTH_SOLVER_MERGING_H

#include "Solver/Deadline.h"
#include "Solver/Part.h"

namespace berth::solver {

class Merging {
public:
  Merging(const Part &part, const Deadline &deadline = {});

  size_t countBlocks() const { return loose.size() + kept.size(); }

  /// A part with an item for each block, over the same sections.
  Part makePart() const;

  /// Takes a packing of that part to one of the original.
  Packing expand(const Packing &packing) const;

private:
  /// The first blocks are the part's items, and each later one is two earlier
  /// ones.
  struct Block {
    Range range;
    Units size = 0;
    ItemId first = -1;
    ItemId second = -1;
  };

  std::vector<Keyed> sortLoose(uint64_t (*key)(const Block &)) const;
  ItemId glue(ItemId first, ItemId second);
  void stackEqualLifetimes();
  void chainEqualSizes();

  const Part &part;
  std::vector<Block> blocks;
  /// The blocks that are in no other: those that may still merge, and the items
  /// that gaps, pins or alignment keep apart.
  std::vector<ItemId> loose, kept;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_MERGING_H
