// The form of the problem that the algorithms work on: independent parts, with
// time cut into sections and bytes counted in the largest exact unit.

#ifndef BERTH_SOLVER_PART_H
#define BERTH_SOLVER_PART_H

#include "Solver/Options.h"
#include "Solver/Problem.h"

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace berth::solver {

/// A size or an offset, in multiples of `Part::unit`.
using Units = int64_t;
using ItemId = int32_t;
using SectionId = int32_t;

/// The sections from `begin` up to but not including `end`.
struct Range {
  SectionId begin = 0;
  SectionId end = 0;
  auto operator<=>(const Range &) const = default;
};

/// A buffer that takes room.
struct Item {
  Units size = 0;
  Units alignment = 1;
  /// What rounding up to whole units added. It may stick out above the height.
  Bytes padding = 0;
  /// Ascending, and not touching.
  std::vector<Range> ranges;
  /// The index in the problem.
  size_t buffer = 0;

  Units alignUp(Units offset) const {
    return alignment == 1 ? offset
                          : (offset + alignment - 1) / alignment * alignment;
  }
  SectionId countSections() const;
};

/// Items that meet each other, directly or not, and meet no others. A section
/// is a time at which the set of live items is maximal: two items meet exactly
/// if they share one.
struct Part {
  Bytes unit = 1;
  std::vector<Item> items;
  /// The sum of the sizes in each section.
  std::vector<Units> loads;

  bool hasGaps() const {
    return std::ranges::any_of(
        items, [](const Item &item) { return item.ranges.size() > 1; });
  }

  /// The height that an item at this offset needs.
  Bytes getTop(ItemId id, Units offset) const {
    return (offset + items[id].size) * unit - items[id].padding;
  }
};

struct Packing {
  std::vector<Units> offsets;
  Bytes height = 0;
};

/// Leaves out buffers that take no room. The least height of each part is that
/// of its buffers.
std::vector<Part> splitIntoParts(const Problem &problem);

/// Sets `loads` for that many sections from the items.
void sumLoads(Part &part, SectionId sections);

/// The part's item numbers, by descending `key` and then in their own order.
template <typename Key>
std::vector<ItemId> sortItems(const Part &part, Key key) {
  std::vector<std::pair<decltype(key(0)), ItemId>> keyed;
  keyed.reserve(part.items.size());
  for (ItemId id = 0; id < std::ssize(part.items); ++id)
    keyed.emplace_back(key(id), -id);
  std::ranges::sort(keyed, std::greater());
  std::vector<ItemId> order;
  order.reserve(keyed.size());
  for (const auto &entry : keyed)
    order.push_back(-entry.second);
  return order;
}

Packing makePacking(const Part &part, std::vector<Units> offsets);

/// A height that no packing of the part is below, and at least its max load.
Bytes boundByLoad(const Part &part);

/// The least height above `capacity` at which some item could end: the bound
/// that follows if the part does not fit.
Bytes findHeightAbove(const Part &part, Bytes capacity);

} // namespace berth::solver

#endif // BERTH_SOLVER_PART_H
