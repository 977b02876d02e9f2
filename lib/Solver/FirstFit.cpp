// First fit. In order of size, it is the packer known as "greedy by size".
//
// Invariant: the items that have offsets never clash. Cost: O(d log d) for an
// item that meets d others.

#include "Solver/FirstFit.h"

#include "Solver/Shelves.h"

namespace berth::solver {

Units FirstFit::findOffset(ItemId id, std::span<const Units> offsets,
                           Work &work) {
  const Item &item = part.items[id];
  barred.clear();
  auto [begin, end] = part.getPieces(id);
  for (const Item &piece : std::span(part.items).subspan(begin, end - begin)) {
    Units below = item.shift - piece.shift;
    work += 4 * piece.ranges.size();
    work += overlaps.forEachNeighbour(piece, [&](ItemId other) {
      if (offsets[other] != noOffset)
        barred.emplace_back(offsets[other] + below - piece.size + 1,
                            offsets[other] + below + part.items[other].size);
    });
  }
  std::ranges::sort(barred, {}, &std::pair<Units, Units>::first);
  work += 20 + barred.size() * std::bit_width(barred.size());

  Units offset = item.shift;
  for (auto [from, to] : barred) {
    if (from > offset)
      break;
    if (to > offset)
      offset = item.alignUp(to);
  }
  return offset;
}

Packing FirstFit::pack(std::span<const ItemId> order, Work &work,
                       const Deadline &deadline) {
  std::vector<Units> offsets = part.getPins();
  for (size_t i = 0; i < order.size(); ++i) {
    if (deadline.hasPassedAt(i + 1))
      return shelveTheRest(part, std::move(offsets));
    if (offsets[order[i]] == noOffset)
      part.setOffset(order[i], findOffset(order[i], offsets, work), offsets);
  }
  return makePacking(part, std::move(offsets));
}

Packing FirstFit::compact(std::span<const Units> offsets, Work &work,
                          const Deadline &deadline) {
  work += 20 * offsets.size();
  Packing before = makePacking(part, {offsets.begin(), offsets.end()});
  Packing after = pack(sortItems(part, [&](ItemId id) { return -offsets[id]; }),
                       work, deadline);
  // A piece that drops with its siblings can land in another item's way.
  return std::move(after.height <= before.height ? after : before);
}

std::vector<ItemId> orderBySize(const Part &part) {
  return sortItems(part, [&](ItemId id) {
    const Item &item = part.items[id];
    return item.size + item.countSections() / (part.loads.size() + 1.0);
  });
}

} // namespace berth::solver
