// Which items are live in a section, and which items meet, in flat arrays.

#ifndef BERTH_SOLVER_OVERLAPS_H
#define BERTH_SOLVER_OVERLAPS_H

#include "Solver/Part.h"

namespace berth::solver {

class Overlaps {
public:
  /// Takes time and memory at most in proportion to `countVisits(part)`.
  explicit Overlaps(const Part &part);

  /// What `forEachNeighbour` returns, summed over the items. It can be
  /// quadratic, though counting it is linear.
  static int64_t countVisits(const Part &part);

  /// The items live in a section, smallest first.
  std::span<const ItemId> members(SectionId section) const {
    return std::span(live).subspan(
        liveStarts[section], liveStarts[section + 1] - liveStarts[section]);
  }

  /// Visits the item and all that meet it, once for each pair of ranges that
  /// overlap, and returns the number of visits.
  template <typename Visit>
  Work forEachNeighbour(const Item &item, Visit visit) const {
    Work visits = 0;
    for (auto [begin, end] : item.ranges) {
      for (ItemId other : members(begin))
        visit(other);
      for (size_t i = bornStarts[begin + 1]; i < bornStarts[end]; ++i)
        visit(born[i]);
      visits += members(begin).size() + bornStarts[end] - bornStarts[begin + 1];
    }
    return visits;
  }

private:
  /// Section by section: the items live there, and those with a range that
  /// begins there.
  std::vector<ItemId> live, born;
  std::vector<size_t> liveStarts, bornStarts;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_OVERLAPS_H
