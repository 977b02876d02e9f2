// The exact search: does a part fit within a capacity?

#ifndef BERTH_SOLVER_SEARCH_H
#define BERTH_SOLVER_SEARCH_H

#include "Solver/Branching.h"
#include "Solver/Nogoods.h"
#include "Solver/Obstacles.h"
#include "Solver/Rules.h"

namespace berth::solver {

enum class Verdict { Fits, DoesNotFit, Undecided };

class Search {
public:
  Search(const Part &part, const Overlaps &overlaps, Bytes capacity,
         Rules rules, Style style);
  Search(const Search &) = delete;
  Search &operator=(const Search &) = delete;

  /// Searches on until there is a verdict or `allowance` is used up, and takes
  /// the work done from it.
  Verdict run(Work &allowance);

  /// The packing, after the verdict `Fits`.
  std::span<const Units> getOffsets() const { return frontier.getReleases(); }

  Bytes getCapacity() const { return capacity; }

  /// Starts over, keeping all that was learned. The capacity must not rise.
  void lowerCapacity(Bytes newCapacity);

private:
  /// Why an item was raised: given the `guards` and `caps`, it lies above one
  /// of the `supports`, by at least that bound's level. All three are slices of
  /// `reasonBounds`.
  struct Reason {
    size_t supports, guards, caps, end;
    size_t depth;
  };

  void linkTwins();
  void restart();
  Units getCeiling(ItemId id) const;
  bool itemFits(ItemId id);
  bool sectionFits(SectionId section);
  int32_t addReason(size_t supports, size_t guards, size_t caps);
  void jumpOverPins(ItemId id);
  bool liftSiblings(ItemId id);
  bool avoidsNogoods(ItemId id);
  bool propagate();
  void replaceByReason(ItemId id, const Reason &reason);
  ItemId undoPlacement();
  bool raiseAboveSupports(ItemId id, std::optional<Units> cap);
  bool recover();

  const Part &part;
  const Overlaps &overlaps;
  Rules rules;
  /// The work not yet taken from an allowance.
  Work work = 0;
  Frontier frontier;
  Branching branching;
  Conflict conflict;
  Nogoods nogoods;
  Obstacles obstacles;
  /// Whether any item is pinned, or is less than its whole buffer.
  bool tied;

  Bytes capacity = 0;
  /// The whole units in the capacity.
  Units ceiling = 0;
  bool exhausted = false;
  /// The conflicts between restarts are a multiple of this.
  int64_t shortestRun;
  uint64_t restarts = 0;
  int64_t conflictsUntilRestart = 0;

  /// Each set of twins is a cycle.
  std::vector<ItemId> nextTwins;
  std::vector<Reason> reasons;
  std::vector<OffsetBound> reasonBounds;
  /// The items of the conflict that the undone placement had pushed into it.
  std::vector<ItemId> supports;
  /// The items that rise above them.
  std::vector<ItemId> twins;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_SEARCH_H
