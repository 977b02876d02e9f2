// Builds cores.
//
// Invariant: two items meet in the core exactly if they meet in the part, so
// both have the same packings of them. Cliques are grown greedily, largest item
// first. Cost: O(k) operations on sets for each section, for k items.

#include "Solver/Core.h"

#include "Solver/FirstFit.h"

#include <bitset>

namespace berth::solver {
namespace {

constexpr size_t mostItemsToWiden = 512;
using ItemSet = std::bitset<mostItemsToWiden>;

void appendRange(std::vector<Range> &ranges, Range range) {
  if (!ranges.empty() && ranges.back().end == range.begin)
    ranges.back().end = range.end;
  else
    ranges.push_back(range);
}

/// Grows each section into a maximal clique; heaviest first.
std::vector<ItemSet> growSections(const Part &core) {
  std::vector<ItemSet> sections(core.loads.size());
  std::vector<ItemSet> neighbours(core.items.size());
  auto forEachEntry = [&](auto visit) {
    for (size_t id = 0; id < core.items.size(); ++id)
      for (auto [begin, end] : core.items[id].ranges)
        for (SectionId section = begin; section < end; ++section)
          visit(id, sections[section]);
  };
  forEachEntry([&](size_t id, ItemSet &section) { section.set(id); });
  forEachEntry([&](size_t id, ItemSet &section) { neighbours[id] |= section; });

  std::vector<ItemId> order = orderBySize(core);
  std::vector<std::pair<Units, size_t>> ranking;
  for (ItemSet &section : sections) {
    Units load = 0;
    for (ItemId id : order)
      if ((section & ~neighbours[id]).none()) {
        section.set(id);
        load += core.items[id].size;
      }
    ranking.emplace_back(-load, ranking.size());
  }
  std::ranges::sort(ranking);
  std::vector<ItemSet> cliques;
  cliques.reserve(ranking.size());
  for (auto [negatedLoad, section] : ranking)
    cliques.push_back(sections[section]);
  return cliques;
}

} // namespace

Part extractCore(const Part &part, std::span<const ItemId> chosen, Work &work) {
  size_t count = part.loads.size();
  std::vector<uint8_t> begins(count + 1), ends(count + 1);
  for (ItemId id : chosen)
    for (auto [begin, end] : part.items[id].ranges)
      begins[begin] = ends[end] = true;

  // A section stays if a range ends after it and one began since the last.
  std::vector<SectionId> keptBefore(count + 1);
  bool rising = false;
  for (size_t section = 0; section < count; ++section) {
    rising = rising || begins[section];
    bool kept = rising && ends[section + 1];
    rising = rising && !kept;
    keptBefore[section + 1] = keptBefore[section] + kept;
  }
  work += count;

  Part core{part.unit, {}, {}};
  for (ItemId id : chosen) {
    Item &item = core.items.emplace_back(part.items[id]);
    work += 30 + 4 * item.ranges.size();
    for (auto [begin, end] : std::exchange(item.ranges, {}))
      appendRange(item.ranges, {keptBefore[begin], keptBefore[end]});
  }
  sumLoads(core, keptBefore.back());
  return core;
}

void widenToCliques(Part &core, Work &work) {
  size_t count = core.items.size();
  if (count > mostItemsToWiden || !core.hasGaps())
    return;
  std::vector<ItemSet> cliques = growSections(core);
  work += cliques.size() * (30 + 4 * count);
  for (Item &item : core.items)
    item.ranges.clear();

  // Keep only the cliques that bring a new pair together.
  std::vector<ItemSet> covered(count);
  SectionId kept = 0;
  for (const ItemSet &clique : cliques) {
    bool needed = false;
    for (size_t id = 0; id < count && !needed; ++id)
      needed = clique[id] && (clique & ~covered[id]).any();
    if (!needed)
      continue;
    for (size_t id = 0; id < count; ++id)
      if (clique[id]) {
        covered[id] |= clique;
        appendRange(core.items[id].ranges, {kept, kept + 1});
      }
    ++kept;
  }
  sumLoads(core, kept);
}

} // namespace berth::solver
