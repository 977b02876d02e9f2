// A greedy packer that never looks at pairs of items, and so copes with parts
// in which most items meet.

#ifndef BERTH_SOLVER_SKYLINE_H
#define BERTH_SOLVER_SKYLINE_H

#include "Solver/Deadline.h"
#include "Solver/RangeTree.h"

namespace berth::solver {

/// What all passes over one part have in common.
class Skyline {
public:
  explicit Skyline(const Part &part);

  /// Fills from the bottom up. Of the items that fit at a level, the one that
  /// is first in `order` goes there. Passes can run side by side.
  Packing pack(std::span<const ItemId> order, Work &work,
               const Deadline &deadline = {}) const;

private:
  class Pass;

  /// A range of a buffer, and how far above the buffer's offset it reaches.
  struct Step {
    Range range;
    Units rise;
  };
  /// A range of a pinned item.
  struct Pin {
    Units bottom, top;
    Range range;
    auto operator<=>(const Pin &) const = default;
  };

  /// What a pass needs to know of an item that has one step and no alignment,
  /// in one place. For other items, `size` is 0.
  struct Plain {
    Range range;
    Units size = 0;
    RangeTree::Slot slot = 0;
    ItemId id = 0;
  };

  const Part &part;
  std::vector<Plain> plains;
  /// A buffer's steps are under its first item, unless it is pinned. If there
  /// are several, their hull follows them.
  std::vector<Step> steps;
  std::vector<uint32_t> firstSteps;
  /// For each section, the earliest end of a step that begins there or later.
  std::vector<SectionId> earliestEnds;
  /// Lowest first.
  std::vector<Pin> pins;
  RangeTree stepTree{{}}, pinTree{{}};
};

} // namespace berth::solver

#endif // BERTH_SOLVER_SKYLINE_H
