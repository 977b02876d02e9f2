// The form of the problem that the algorithms work on: independent parts, with
// time cut into sections and bytes counted in the largest exact unit.

#ifndef BERTH_SOLVER_PART_H
#define BERTH_SOLVER_PART_H

#include "Solver/RadixSort.h"
#include "berth/Solver.h"

#include <bit>
#include <compare>
#include <type_traits>

namespace berth::solver {

/// A size or an offset, in multiples of `Part::unit`.
using Units = int64_t;
using ItemId = int32_t;
using SectionId = int32_t;

/// The offset of an item that has none yet.
constexpr Units noOffset = -1;

/// The sections from `begin` up to but not including `end`.
struct Range {
  SectionId begin = 0;
  SectionId end = 0;
  auto operator<=>(const Range &) const = default;
};

/// A buffer that takes room. One that takes different bytes at different times
/// has an item for each choice of bytes. These are its *pieces*: they follow
/// each other in the part, never meet, and move together.
struct Item {
  Units size = 0;
  /// Of the buffer's offset.
  Units alignment = 1;
  /// How far the item may stick out above the height, because it was rounded up
  /// to whole units. Negative if the buffer reaches higher than the item.
  Bytes padding = 0;
  /// Ascending, and not touching.
  std::vector<Range> ranges;
  /// The index in the problem.
  size_t buffer = 0;
  /// The item's offset less the buffer's.
  Units shift = 0;
  /// The offset that the item must have, if any.
  Units pin = noOffset;
  ItemId piecesBefore = 0;
  ItemId piecesAfter = 0;

  bool isPinned() const { return pin != noOffset; }
  bool hasSiblings() const { return piecesBefore + piecesAfter > 0; }

  /// The lowest offset, from this one up, at which the buffer is aligned. The
  /// offset must not be below `shift`.
  Units alignUp(Units offset) const {
    if (alignment == 1)
      return offset;
    return (offset - shift + alignment - 1) / alignment * alignment + shift;
  }
  SectionId countSections() const;
};

/// The items from `begin` up to but not including `end`.
struct Pieces {
  ItemId begin, end;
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
    return std::ranges::any_of(items, [](const Item &item) {
      return item.ranges.size() > 1 || item.hasSiblings();
    });
  }
  bool hasPins() const { return std::ranges::any_of(items, &Item::isPinned); }

  /// All the items of this item's buffer.
  Pieces getPieces(ItemId id) const {
    return {id - items[id].piecesBefore, id + items[id].piecesAfter + 1};
  }

  /// The height that an item at this offset needs.
  Bytes getTop(ItemId id, Units offset) const {
    return (offset + items[id].size) * unit - items[id].padding;
  }

  /// The pins, and `noOffset` for the other items.
  std::vector<Units> getPins() const;

  /// Gives the item this offset, and its siblings theirs.
  void setOffset(ItemId id, Units offset, std::span<Units> offsets) const {
    auto [begin, end] = getPieces(id);
    for (ItemId piece = begin; piece < end; ++piece)
      offsets[piece] = offset - items[id].shift + items[piece].shift;
  }
};

struct Packing {
  std::vector<Units> offsets;
  Bytes height = 0;
};

/// Sets `loads` for that many sections from the items.
void sumLoads(Part &part, SectionId sections);

/// The part's item numbers, by descending `key` and then in their own order.
/// A key is an integer, or a `double` that is not negative.
template <typename Key>
std::vector<ItemId> sortItems(const Part &part, Key key) {
  std::vector<Keyed> keyed;
  keyed.reserve(part.items.size());
  for (ItemId id = 0; id < std::ssize(part.items); ++id)
    if constexpr (std::is_integral_v<decltype(key(id))>)
      keyed.emplace_back(~toKey(key(id)), id);
    else
      keyed.emplace_back(~std::bit_cast<uint64_t>(key(id)), id);
  radixSort(keyed);
  std::vector<ItemId> order;
  order.reserve(keyed.size());
  for (const Keyed &entry : keyed)
    order.push_back(entry.second);
  return order;
}

Packing makePacking(const Part &part, std::vector<Units> offsets);

/// Sets the offsets, in bytes, of the part's buffers among the problem's.
void copyOffsets(const Part &part, const Packing &packing,
                 std::span<Bytes> offsets);

/// A height that no packing of the part is below, and at least its max load.
Bytes boundByLoad(const Part &part);

/// The least height above `capacity` at which some item could end: the bound
/// that follows if the part does not fit.
Bytes findHeightAbove(const Part &part, Bytes capacity);

} // namespace berth::solver

#endif // BERTH_SOLVER_PART_H
