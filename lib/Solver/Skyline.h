// A greedy packer that never looks at pairs of items, and so copes with parts
// in which most items meet.

#ifndef BERTH_SOLVER_SKYLINE_H
#define BERTH_SOLVER_SKYLINE_H

#include "Solver/Terraces.h"

namespace berth::solver {

/// What all passes over one part have in common.
class Skyline {
public:
  explicit Skyline(const Part &part);

  /// Fills from the bottom up. Of the items that fit at a level, the one that
  /// is first in `order` goes there. Passes can run side by side. With gaps or
  /// pins, the fill is always strict.
  Packing pack(std::span<const ItemId> order, Work &work,
               const Deadline &deadline = {}, Fill fill = Fill::Strict) const;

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

  void listSteps();

  const Part &part;
  /// If the part has no gaps or pins, this does the work, and the rest is
  /// empty.
  std::optional<Terraces> terraces;
  /// A buffer's steps are under its first item, unless it is pinned. If there
  /// are several, their hull follows them.
  std::vector<Step> steps;
  std::vector<uint32_t> firstSteps;
  /// Lowest first.
  std::vector<Pin> pins;
  RangeTree stepTree{{}}, pinTree{{}};
};

} // namespace berth::solver

#endif // BERTH_SOLVER_SKYLINE_H
