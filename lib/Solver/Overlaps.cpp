// Fills the arrays of Overlaps by counting sort.

#include "Solver/Overlaps.h"

#include <numeric>

namespace berth::solver {

Overlaps::Overlaps(const Part &part)
    : liveStarts(part.loads.size() + 1), bornStarts(part.loads.size() + 1) {
  for (const Item &item : part.items)
    for (auto [begin, end] : item.ranges) {
      ++bornStarts[begin];
      for (SectionId section = begin; section < end; ++section)
        ++liveStarts[section];
    }
  std::partial_sum(liveStarts.begin(), liveStarts.end(), liveStarts.begin());
  std::partial_sum(bornStarts.begin(), bornStarts.end(), bornStarts.begin());
  live.resize(liveStarts.back());
  born.resize(bornStarts.back());

  // Each section fills from its end, so the largest item goes in first.
  for (ItemId id :
       sortItems(part, [&](ItemId id) { return part.items[id].size; }))
    for (auto [begin, end] : part.items[id].ranges) {
      born[--bornStarts[begin]] = id;
      for (SectionId section = begin; section < end; ++section)
        live[--liveStarts[section]] = id;
    }
}

int64_t Overlaps::countVisits(const Part &part) {
  // A range overlaps those that begin before its end, less those that end by
  // its beginning.
  std::vector<int64_t> begun(part.loads.size() + 1), ended(begun.size());
  for (const Item &item : part.items)
    for (auto [begin, end] : item.ranges) {
      ++begun[begin];
      ++ended[end];
    }
  std::partial_sum(begun.begin(), begun.end(), begun.begin());
  std::partial_sum(ended.begin(), ended.end(), ended.begin());
  int64_t visits = 0;
  for (const Item &item : part.items)
    for (auto [begin, end] : item.ranges)
      visits += begun[end - 1] - ended[begin];
  return visits;
}

} // namespace berth::solver
