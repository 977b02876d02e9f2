// What can be read off a part without packing it.

#include "Solver/Part.h"

#include <numeric>
#include <queue>
#include <tuple>

namespace berth::solver {

SectionId Item::countSections() const {
  SectionId count = 0;
  for (auto [begin, end] : ranges)
    count += end - begin;
  return count;
}

std::vector<Units> Part::getPins() const {
  std::vector<Units> pins(items.size());
  std::ranges::transform(items, pins.begin(), &Item::pin);
  return pins;
}

void sumLoads(Part &part, SectionId sections) {
  part.loads.assign(sections + 1, 0);
  for (const Item &item : part.items)
    for (auto [begin, end] : item.ranges) {
      part.loads[begin] += item.size;
      part.loads[end] -= item.size;
    }
  part.loads.pop_back();
  std::partial_sum(part.loads.begin(), part.loads.end(), part.loads.begin());
}

Packing makePacking(const Part &part, std::vector<Units> offsets) {
  Bytes height = 0;
  for (ItemId id = 0; id < std::ssize(offsets); ++id)
    height = std::max(height, part.getTop(id, offsets[id]));
  return {std::move(offsets), height};
}

void copyOffsets(const Part &part, const Packing &packing,
                 std::span<Bytes> offsets) {
  for (size_t id = 0; id < part.items.size(); ++id)
    offsets[part.items[id].buffer] =
        (packing.offsets[id] - part.items[id].shift) * part.unit;
}

Bytes boundByLoad(const Part &part) {
  // In each section, only the top item's padding is free.
  std::vector<std::tuple<SectionId, Bytes, SectionId>> padded;
  for (const Item &item : part.items)
    if (item.padding > 0)
      for (auto [begin, end] : item.ranges)
        padded.emplace_back(begin, item.padding, end);
  std::ranges::sort(padded);

  std::priority_queue<std::pair<Bytes, SectionId>> live;
  auto next = padded.begin();
  Bytes bound = 0;
  for (SectionId section = 0; section < std::ssize(part.loads); ++section) {
    for (; next != padded.end() && std::get<0>(*next) == section; ++next)
      live.emplace(std::get<1>(*next), std::get<2>(*next));
    while (!live.empty() && live.top().second <= section)
      live.pop();
    Bytes spare = live.empty() ? 0 : live.top().first;
    bound = std::max(bound, part.loads[section] * part.unit - spare);
  }
  return bound;
}

Bytes findHeightAbove(const Part &part, Bytes capacity) {
  Bytes step = part.unit;
  for (const Item &item : part.items)
    step = std::min(
        step, part.unit - (capacity + item.padding % part.unit + part.unit) %
                              part.unit);
  return capacity + step;
}

} // namespace berth::solver
