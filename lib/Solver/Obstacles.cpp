// Cost: O(p log p) for an item that meets p pins, and O(log p) for a look-up.

#include "Solver/Obstacles.h"

namespace berth::solver {

Obstacles::Obstacles(const Part &part, const Overlaps &overlaps, Work &work) {
  if (!part.hasPins())
    return;
  runs.resize(part.items.size());
  for (const Item &pinned : part.items)
    if (pinned.isPinned())
      work += 10 * overlaps.forEachNeighbour(pinned, [&](ItemId id) {
        if (!part.items[id].isPinned())
          runs[id].push_back(
              {pinned.pin - part.items[id].size + 1, pinned.pin + pinned.size});
      });
  for (std::vector<Run> &list : runs) {
    std::ranges::sort(list);
    size_t kept = 0;
    for (Run run : list)
      if (kept > 0 && run.begin <= list[kept - 1].end)
        list[kept - 1].end = std::max(list[kept - 1].end, run.end);
      else
        list[kept++] = run;
    list.resize(kept);
    list.shrink_to_fit();
  }
}

std::optional<Obstacles::Run> Obstacles::find(ItemId id, Units offset) const {
  if (runs.empty())
    return std::nullopt;
  auto run = std::ranges::upper_bound(runs[id], offset, {}, &Run::end);
  if (run == runs[id].end() || run->begin > offset)
    return std::nullopt;
  return *run;
}

} // namespace berth::solver
