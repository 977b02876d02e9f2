// Changes to the frontier. A placement costs a visit to each item that it
// meets, and a scan of each section whose lowest item it moves.

#include "Solver/Frontier.h"

namespace berth::solver {

Frontier::Frontier(const Part &part, const Overlaps &overlaps, Work &work)
    : part(part), overlaps(overlaps), work(work), releases(part.items.size()),
      openReleases(part.items.size()), loads(part.loads) {
  floors.reserve(loads.size());
  for (SectionId section = 0; section < std::ssize(loads); ++section)
    floors.push_back({0, overlaps.members(section).front()});
}

void Frontier::place(ItemId id) {
  const Item &item = part.items[id];
  placements.push_back({id, raises.size(), oldFloors.size()});
  justPlaced = id;
  openReleases[id] = finished;
  addLoad(item, -item.size);
  Units top = releases[id] + item.size;
  Work visits = overlaps.forEachNeighbour(item, [&](ItemId other) {
    if (openReleases[other] < top)
      raise(other, top, pushed);
  });
  work += visits;
}

void Frontier::raise(ItemId id, Units level, int32_t reason) {
  work += 4;
  raises.push_back({id, reason, releases[id]});
  releases[id] = openReleases[id] = part.items[id].alignUp(level);
}

void Frontier::findFloor(SectionId section) {
  Floor floor{finished, -1};
  for (ItemId id : overlaps.members(section))
    if (openReleases[id] < floor.level)
      floor = {openReleases[id], id};
  work += 8 + overlaps.members(section).size() / 2;
  oldFloors.emplace_back(section, std::exchange(floors[section], floor));
}

void Frontier::addLoad(const Item &item, Units size) {
  for (auto [begin, end] : item.ranges) {
    work += 2 + (end - begin) / 8;
    for (SectionId section = begin; section < end; ++section)
      loads[section] += size;
  }
}

ItemId Frontier::unplace() {
  Placement last = placements.back();
  placements.pop_back();
  for (; oldFloors.size() > last.oldFloors; oldFloors.pop_back())
    floors[oldFloors.back().first] = oldFloors.back().second;
  const Item &item = part.items[last.item];
  openReleases[last.item] = releases[last.item];
  addLoad(item, item.size);
  settled = raises.size();
  justPlaced.reset();
  return last.item;
}

} // namespace berth::solver
