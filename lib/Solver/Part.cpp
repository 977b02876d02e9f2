// Reduces a problem to parts.
//
// One sweep over time finds the sections and joins the buffers that meet. The
// sections are the maximal cliques of an interval graph (Gupta, Lee and Leung,
// "Efficient algorithms for interval graphs and circular-arc graphs", 1982).
// Cost: O(n log n) for n spans.

#include "Solver/Part.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>

namespace berth::solver {
namespace {

struct Event {
  Time time;
  bool begins;
  size_t buffer;
  auto operator<=>(const Event &) const = default;
};

class DisjointSets {
public:
  explicit DisjointSets(size_t count) : parents(count) {
    std::iota(parents.begin(), parents.end(), 0);
  }
  size_t find(size_t i) {
    while (parents[i] != i)
      i = parents[i] = parents[parents[i]];
    return i;
  }
  void join(size_t a, size_t b) { parents[find(a)] = find(b); }

private:
  std::vector<size_t> parents;
};

std::vector<Event> sortEvents(const Problem &problem) {
  std::vector<Event> events;
  for (size_t i = 0; i < problem.buffers.size(); ++i) {
    if (problem.buffers[i].size == 0)
      continue;
    for (auto [begin, end] : problem.buffers[i].lifetime) {
      events.push_back({begin, true, i});
      events.push_back({end, false, i});
    }
  }
  std::ranges::sort(events);
  return events;
}

DisjointSets joinBuffersThatMeet(size_t count, std::span<const Event> events) {
  DisjointSets sets(count);
  size_t live = 0;
  size_t last = 0;
  for (const Event &event : events) {
    if (!event.begins) {
      --live;
      continue;
    }
    if (live++ > 0)
      sets.join(event.buffer, last);
    last = event.buffer;
  }
  return sets;
}

/// Takes the items from bytes to units. Every offset is a multiple of the gcd
/// of the alignments, so sizes can be padded to that. Dropping each item as far
/// as it goes then leaves it at a multiple of the unit.
void chooseUnit(Part &part) {
  Bytes grain = 0;
  for (const Item &item : part.items)
    grain = std::gcd(grain, item.alignment);
  Bytes unit = 0;
  for (Item &item : part.items) {
    item.padding = (grain - item.size % grain) % grain;
    item.size += item.padding;
    unit = std::gcd(unit, item.size);
  }
  for (Bytes before = 0; before != unit;) {
    before = unit;
    for (const Item &item : part.items)
      if (unit % item.alignment != 0)
        unit = std::gcd(unit, item.alignment);
  }
  part.unit = unit;
  for (Item &item : part.items) {
    item.size /= unit;
    item.alignment = std::max<Units>(item.alignment / unit, 1);
  }
}

} // namespace

SectionId Item::countSections() const {
  SectionId count = 0;
  for (auto [begin, end] : ranges)
    count += end - begin;
  return count;
}

std::vector<Part> splitIntoParts(const Problem &problem) {
  size_t count = problem.buffers.size();
  std::vector<Event> events = sortEvents(problem);
  DisjointSets sets = joinBuffersThatMeet(count, events);

  std::vector<Part> parts;
  std::vector<int32_t> partOfSet(count, -1);
  std::vector<ItemId> itemOfBuffer(count, -1);
  bool rising = false;
  for (const Event &event : events) {
    int32_t &partId = partOfSet[sets.find(event.buffer)];
    if (partId < 0) {
      partId = parts.size();
      parts.emplace_back();
    }
    Part &part = parts[partId];
    ItemId &id = itemOfBuffer[event.buffer];
    if (id < 0) {
      const Buffer &buffer = problem.buffers[event.buffer];
      id = part.items.size();
      part.items.push_back(
          {buffer.size, buffer.alignment, 0, {}, event.buffer});
    }
    if (rising && !event.begins)
      part.loads.push_back(0);
    rising = event.begins;

    std::vector<Range> &ranges = part.items[id].ranges;
    SectionId next = part.loads.size();
    if (!event.begins)
      ranges.back().end = next;
    else if (ranges.empty() || ranges.back().end < next)
      ranges.push_back({next, next});
  }
  for (Part &part : parts) {
    chooseUnit(part);
    sumLoads(part, part.loads.size());
  }
  return parts;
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
    step = std::min(step, part.unit - (capacity + item.padding) % part.unit);
  return capacity + step;
}

} // namespace berth::solver
