// An allocator with size classes, run over time. A shelf holds one buffer at a
// time, from its first section to its last, gaps included.
//
// Invariant: shelves never overlap. Each class needs as many as it ever has
// buffers live, and wastes at most a fifth of each.

#include "Solver/Shelves.h"

#include <array>

namespace berth::solver {
namespace {

/// Sizes up to 8 have a class each, and each doubling after that has four.
size_t getClass(Units size) {
  int dropped = std::max<int>(std::bit_width<uint64_t>(size - 1) - 3, 0);
  return 4 * dropped + ((size - 1) >> dropped);
}

Units getLargest(size_t sizeClass) {
  size_t dropped = std::max<size_t>(sizeClass / 4, 1) - 1;
  return static_cast<Units>(sizeClass - 4 * dropped + 1) << dropped;
}

struct Tenant {
  ItemId id;
  size_t sizeClass;
  Units shelf = 0;
};

} // namespace

Packing shelveTheRest(const Part &part, std::vector<Units> offsets) {
  Units top = 0;
  std::vector<Tenant> tenants;
  std::vector<Keyed> arrivals, departures;
  for (ItemId id = 0; id < std::ssize(offsets); ++id) {
    if (offsets[id] != noOffset)
      top = std::max(top, offsets[id] + part.items[id].size);
    if (offsets[id] != noOffset || part.items[id].piecesBefore > 0)
      continue;
    Range hull = part.items[id].ranges.front();
    Units size = 0;
    for (ItemId piece = id; piece < part.getPieces(id).end; ++piece) {
      const Item &item = part.items[piece];
      hull = {std::min(hull.begin, item.ranges.front().begin),
              std::max(hull.end, item.ranges.back().end)};
      size = std::max(size, item.shift + item.size + item.alignment - 1);
    }
    arrivals.emplace_back(hull.begin, tenants.size());
    departures.emplace_back(hull.end, tenants.size());
    tenants.push_back({id, getClass(size)});
  }
  radixSort(arrivals);
  radixSort(departures);

  std::array<std::vector<Units>, 256> vacant;
  auto departure = departures.begin();
  for (auto [section, index] : arrivals) {
    for (; departure->first <= section; ++departure) {
      const Tenant &gone = tenants[departure->second];
      vacant[gone.sizeClass].push_back(gone.shelf);
    }
    Tenant &tenant = tenants[index];
    std::vector<Units> &shelves = vacant[tenant.sizeClass];
    if (shelves.empty()) {
      shelves.push_back(top);
      top += getLargest(tenant.sizeClass);
    }
    tenant.shelf = shelves.back();
    shelves.pop_back();
    const Item &item = part.items[tenant.id];
    part.setOffset(tenant.id, item.alignUp(tenant.shelf + item.shift), offsets);
  }
  return makePacking(part, std::move(offsets));
}

} // namespace berth::solver
