// The offsets that pinned items bar other items from.

#ifndef BERTH_SOLVER_OBSTACLES_H
#define BERTH_SOLVER_OBSTACLES_H

#include "Solver/Overlaps.h"

namespace berth::solver {

class Obstacles {
public:
  /// The offsets from `begin` up to but not including `end`.
  struct Run {
    Units begin, end;
    auto operator<=>(const Run &) const = default;
  };

  Obstacles(const Part &part, const Overlaps &overlaps, Work &work);

  /// The longest run of barred offsets that holds this one, if any.
  std::optional<Run> find(ItemId id, Units offset) const;

private:
  /// For each item, ascending and not touching. Empty if nothing is pinned.
  std::vector<std::vector<Run>> runs;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_OBSTACLES_H
