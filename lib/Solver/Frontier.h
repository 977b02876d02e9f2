// The state of the exact search, and the trail by which it is undone.

#ifndef BERTH_SOLVER_FRONTIER_H
#define BERTH_SOLVER_FRONTIER_H

#include "Solver/Overlaps.h"

#include <limits>
#include <optional>

namespace berth::solver {

/// Each item has a *release*: the lowest offset still open to it, or its offset
/// once it is placed. Each section has a *floor*: the lowest release of an
/// unplaced item there.
///
/// Invariant: an unplaced item's release is above every placed item it meets.
class Frontier {
public:
  /// The floor of a section in which everything is placed.
  static constexpr Units finished = std::numeric_limits<Units>::max();
  /// The reason for a raise that a placement made.
  static constexpr int32_t pushed = -1;

  struct Raise {
    ItemId item;
    int32_t reason;
    Units before;
  };

  Frontier(const Part &part, const Overlaps &overlaps, Work &work);

  std::span<const Units> getReleases() const { return releases; }
  /// The release of an unplaced item, or `finished` for a placed one.
  Units getOpenRelease(ItemId id) const { return openReleases[id]; }
  Units getFloor(SectionId section) const { return floors[section].level; }
  /// The sum of the unplaced sizes.
  Units getLoad(SectionId section) const { return loads[section]; }
  size_t countPlaced() const { return placements.size(); }

  /// Places the item at its release, beneath all unplaced items that it meets.
  void place(ItemId id);
  void raise(ItemId id, Units level, int32_t reason);

  /// Shows `visit` the item of each raise that the floors do not yet reflect,
  /// and of each that it makes itself, while it returns true.
  template <typename Visit>
  bool visitNewRaises(Visit visit) {
    for (size_t i = settled; i < raises.size(); ++i)
      if (!visit(raises[i].item))
        return false;
    return true;
  }

  /// Brings the floors up to date, and asks `fits` about each section that
  /// changes. If it says no, stops and returns false; a placement must then be
  /// undone before the floors are used again.
  template <typename Fits>
  bool settle(Fits fits) {
    if (std::optional<ItemId> id = std::exchange(justPlaced, std::nullopt))
      for (auto [begin, end] : part.items[*id].ranges)
        for (SectionId section = begin; section < end; ++section)
          if (findFloor(section); !fits(section))
            return false;
    for (; settled < raises.size(); ++settled) {
      ItemId id = raises[settled].item;
      for (auto [begin, end] : part.items[id].ranges) {
        work += 4 + (end - begin) / 2;
        for (SectionId section = begin; section < end; ++section)
          if (floors[section].lowest == id &&
              floors[section].level != releases[id])
            if (findFloor(section); !fits(section))
              return false;
      }
    }
    return true;
  }

  /// Undoes the last placement and returns its item. Shows `visit` each raise
  /// made since, newest first, just before undoing it.
  template <typename Visit>
  ItemId undoPlacement(Visit visit) {
    for (; raises.size() > placements.back().raises; raises.pop_back()) {
      const Raise &last = raises.back();
      visit(last);
      releases[last.item] = openReleases[last.item] = last.before;
    }
    return unplace();
  }

private:
  struct Floor {
    Units level;
    /// An item with that release. Until it moves, the floor stands.
    ItemId lowest;
  };
  struct Placement {
    ItemId item;
    /// The lengths of the two trails before it.
    size_t raises, oldFloors;
  };

  void findFloor(SectionId section);
  void addLoad(const Item &item, Units size);
  ItemId unplace();

  const Part &part;
  const Overlaps &overlaps;
  Work &work;
  std::vector<Units> releases, openReleases, loads;
  std::vector<Floor> floors;

  std::vector<Placement> placements;
  std::vector<Raise> raises;
  std::vector<std::pair<SectionId, Floor>> oldFloors;
  size_t settled = 0;
  std::optional<ItemId> justPlaced;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_FRONTIER_H
