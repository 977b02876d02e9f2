// A range is a point (begin, end) in a k-d tree. A node has eight children, so
// that one pass of vector instructions tests them all.
//
// Invariant: a slot holds the best rank below it. Cost: O(log n) to set a rank
// and O(sqrt n) at worst to find one, in linear memory.

#include "Solver/RangeTree.h"

namespace berth::solver {

template <size_t N>
static int32_t findLeast(const std::array<int32_t, N> &lanes) {
  int32_t least = lanes[0];
  for (int32_t lane : lanes)
    least = std::min(least, lane);
  return least;
}

/// Orders the entries so that each aligned run of a power of two is compact.
/// Cuts go across the longer side, which keeps the cells square.
void RangeTree::arrange(std::span<Entry> entries, size_t slots) {
  if (entries.size() <= width)
    return;
  size_t half = slots / 2;
  if (entries.size() <= half)
    return arrange(entries, half);
  Range least = entries.front().range;
  Range most = least;
  for (auto [range, index] : entries) {
    least = {std::min(least.begin, range.begin),
             std::min(least.end, range.end)};
    most = {std::max(most.begin, range.begin), std::max(most.end, range.end)};
  }
  SectionId Range::*side = most.begin - least.begin >= most.end - least.end
                               ? &Range::begin
                               : &Range::end;
  std::ranges::nth_element(
      entries, entries.begin() + half, {}, [&](const Entry &entry) {
        return static_cast<uint64_t>(entry.range.*side) << 32 | entry.index;
      });
  arrange(entries.first(half), half);
  arrange(entries.subspan(half), half);
}

RangeTree::RangeTree(std::span<const Range> ranges) : slots(ranges.size()) {
  std::vector<Entry> entries;
  entries.reserve(ranges.size());
  for (Range range : ranges)
    entries.push_back({range, static_cast<uint32_t>(entries.size())});
  arrange(entries, std::bit_ceil(entries.size()));

  size_t total = 0;
  size_t count = std::max<size_t>(entries.size(), 1);
  do {
    levels.push_back(total);
    count = (count + width - 1) / width;
    total += count;
  } while (count > 1);
  Lanes lowest{}, highest;
  highest.fill(unranked);
  nodes.assign(total, {highest, lowest, highest});
  hulls.assign(levels.size() > 1 ? total - levels[1] : 0, {highest, lowest});

  for (size_t slot = 0; slot < entries.size(); ++slot) {
    auto [range, index] = entries[slot];
    slots[index] = slot;
    size_t at = slot;
    for (size_t level = 0; level < levels.size(); ++level, at /= width) {
      size_t node = levels[level] + at / width;
      size_t lane = at % width;
      nodes[node].begins[lane] =
          std::max(nodes[node].begins[lane], range.begin);
      nodes[node].ends[lane] = std::min(nodes[node].ends[lane], range.end);
      if (level == 0)
        continue;
      Hulls &hull = hulls[node - levels[1]];
      hull.begins[lane] = std::min(hull.begins[lane], range.begin);
      hull.ends[lane] = std::max(hull.ends[lane], range.end);
    }
  }
}

void RangeTree::setRank(Slot slot, Rank rank, Work &work) {
  size_t at = slot;
  for (size_t first : levels) {
    Lanes &ranks = nodes[first + at / width].ranks;
    if (std::exchange(ranks[at % width], rank) == rank)
      break;
    work += 4;
    rank = findLeast(ranks);
    at /= width;
  }
}

void RangeTree::setRanks(std::span<const Rank> ranks, Work &work) {
  for (size_t range = 0; range < ranks.size(); ++range)
    nodes[slots[range] / width].ranks[slots[range] % width] = ranks[range];
  for (size_t level = 1; level < levels.size(); ++level)
    for (size_t at = 0; at < levels[level] - levels[level - 1]; ++at)
      nodes[levels[level] + at / width].ranks[at % width] =
          findLeast(nodes[levels[level - 1] + at].ranks);
  work += 2 * ranks.size();
}

RangeTree::Rank RangeTree::findBest(Range bounds, Work &work) const {
  Rank best = unranked;
  descend(levels.size() - 1, 0, bounds, best, work);
  return best;
}

void RangeTree::descend(size_t level, size_t index, Range bounds, Rank &best,
                        Work &work) const {
  work += 8;
  const Node &node = nodes[levels[level] + index];
  // Written without branches, for the vectorizer. Ranks are not negative.
  Lanes open;
  for (size_t lane = 0; lane < width; ++lane) {
    int32_t margins =
        (node.begins[lane] - bounds.begin) | (bounds.end - node.ends[lane]);
    open[lane] = node.ranks[lane] | (margins >> 31 & unranked);
  }
  if (level == 0) {
    best = std::min(best, findLeast(open));
    return;
  }
  const Hulls &hull = hulls[levels[level] + index - levels[1]];
  for (Rank rank = findLeast(open); rank < best; rank = findLeast(open)) {
    unsigned matches = 0;
    for (size_t lane = 0; lane < width; ++lane)
      matches |= static_cast<unsigned>(open[lane] == rank) << lane;
    size_t lane = std::countr_zero(matches);
    if (hull.begins[lane] >= bounds.begin && hull.ends[lane] <= bounds.end)
      best = rank;
    else
      descend(level - 1, width * index + lane, bounds, best, work);
    for (Rank &other : open)
      other |= -(other == rank) & unranked;
  }
}

} // namespace berth::solver
