// First fit.
//
// Invariant: the items that have offsets never clash. Cost: O(d log d) for an
// item that meets d others. In order of size, this is "greedy by size" from
// Pisarchyk and Lee, "Efficient memory management for deep neural net
// inference", 2020, with the lowest hole in place of the smallest.

#include "Solver/FirstFit.h"

#include <bit>

namespace berth::solver {

Units FirstFit::findOffset(ItemId id, std::span<const Units> offsets,
                           Work &work) {
  const Item &item = part.items[id];
  taken.clear();
  work += overlaps.forEachNeighbour(item, [&](ItemId other) {
    if (offsets[other] != noOffset)
      taken.emplace_back(offsets[other],
                         offsets[other] + part.items[other].size);
  });
  std::ranges::sort(taken);
  work +=
      20 + 4 * item.ranges.size() + taken.size() * std::bit_width(taken.size());

  Units offset = 0;
  for (auto [bottom, top] : taken) {
    if (bottom >= offset + item.size)
      break;
    if (top > offset)
      offset = item.alignUp(top);
  }
  return offset;
}

Packing FirstFit::pack(std::span<const ItemId> order, Work &work) {
  std::vector<Units> offsets(part.items.size(), noOffset);
  for (ItemId id : order)
    offsets[id] = findOffset(id, offsets, work);
  return makePacking(part, std::move(offsets));
}

Packing FirstFit::compact(std::span<const Units> offsets, Work &work) {
  work += 20 * offsets.size();
  return pack(sortItems(part, [&](ItemId id) { return -offsets[id]; }), work);
}

std::vector<ItemId> orderBySize(const Part &part) {
  return sortItems(part, [&](ItemId id) {
    return std::pair(part.items[id].size, part.items[id].countSections());
  });
}

} // namespace berth::solver
