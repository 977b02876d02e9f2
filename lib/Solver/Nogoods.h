// The causes of failures. A nogood is a set of lower bounds on offsets that no
// packing within the capacity meets all of. It says nothing about the search
// that found it, so it holds after a restart and at any lower capacity.

#ifndef BERTH_SOLVER_NOGOODS_H
#define BERTH_SOLVER_NOGOODS_H

#include "Solver/Part.h"

namespace berth::solver {

/// "The item's offset is at least `level`."
struct OffsetBound {
  ItemId item;
  Units level;
};

/// The nogood that is being derived, with at most one bound for each item.
///
/// It can also have *caps*, which say that a placed item's offset is below a
/// level. They arise where a piece would have to follow a sibling upwards.
class Conflict {
public:
  explicit Conflict(const Part &part)
      : part(part), levels(part.items.size()), listed(part.items.size()) {}

  /// The item's bound, or 0 if it has none.
  Units getLevel(ItemId id) const { return levels[id]; }

  /// Adds a bound, as the lowest level that rounds up to the same offset.
  void require(ItemId id, Units level) {
    if (level <= levels[id])
      return;
    const Item &item = part.items[id];
    if (level <= item.shift)
      return;
    levels[id] = item.alignUp(level) - item.alignment + 1;
    if (!std::exchange(listed[id], true))
      items.push_back(id);
  }

  /// Removes the item's bound and returns it.
  Units take(ItemId id) { return std::exchange(levels[id], 0); }

  void cap(ItemId id, Units level);
  /// Removes the item's cap and returns it.
  std::optional<Units> takeCap(ItemId id);
  std::span<const OffsetBound> getCaps() const { return caps; }

  /// Appends the bounds, but not the caps.
  void appendTo(std::vector<OffsetBound> &bounds) const;
  void clear();

private:
  const Part &part;
  std::vector<Units> levels;
  std::vector<uint8_t> listed;
  std::vector<ItemId> items;
  std::vector<OffsetBound> caps;
};

/// The nogoods that are remembered.
class Nogoods {
public:
  Nogoods(size_t items, Work &work) : watches(items), work(work) {}

  /// The release of `unmet` must be below its bound, and there must be no
  /// caps.
  void add(const Conflict &conflict, ItemId unmet);

  /// To be called when an item's release has risen. Returns a nogood whose
  /// bounds the releases now all meet, or nothing.
  std::span<const OffsetBound> findMet(ItemId raised,
                                       std::span<const Units> releases);

  /// If there are too many, keeps the short and the recently useful. The
  /// releases must not meet any nogood.
  void forgetSome(std::span<const Units> releases);

private:
  struct Nogood {
    std::vector<OffsetBound> bounds;
    int64_t lastUsed;
  };
  struct Watch {
    Units level;
    size_t nogood;
  };

  bool watchUnmetBound(size_t nogood, std::span<const Units> releases);

  std::vector<Nogood> nogoods;
  std::vector<std::vector<Watch>> watches;
  int64_t added = 0;
  Work &work;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_NOGOODS_H
