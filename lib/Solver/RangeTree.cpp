// A range is a point (begin, end) in a k-d tree. A node has 16 children, so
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

  for (auto [begin, end] : ranges) {
    if (begin >= std::ssize(earliestEnds))
      earliestEnds.resize(begin + 1, std::numeric_limits<SectionId>::max());
    earliestEnds[begin] = std::min(earliestEnds[begin], end);
  }
  for (size_t i = earliestEnds.size(); i-- > 1;)
    earliestEnds[i - 1] = std::min(earliestEnds[i - 1], earliestEnds[i]);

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

/// Depth first, best child first. Written without branches over the lanes, for
/// the vectorizer; ranks are not negative.
template <bool MustReach>
RangeTree::Found RangeTree::search(Range bounds, Range reach,
                                   Work &work) const {
  constexpr size_t mostLevels = 8;
  // For each level on the path, the ranks of the children yet to be visited.
  std::array<Lanes, mostLevels> pending;
  size_t level = levels.size() - 1;
  size_t index = 0;
  Work visits = 0;
  auto enter = [&]() __attribute__((always_inline)) {
    ++visits;
    const Node &node = nodes[levels[level] + index];
    Lanes margins;
    for (size_t lane = 0; lane < width; ++lane)
      margins[lane] =
          (node.begins[lane] - bounds.begin) | (bounds.end - node.ends[lane]);
    if constexpr (MustReach) {
      const Hulls *hull =
          level > 0 ? &hulls[levels[level] + index - levels[1]] : nullptr;
      const Lanes &begins = hull ? hull->begins : node.begins;
      const Lanes &ends = hull ? hull->ends : node.ends;
      for (size_t lane = 0; lane < width; ++lane)
        margins[lane] |=
            (reach.begin - begins[lane]) | (ends[lane] - reach.end);
    }
    for (size_t lane = 0; lane < width; ++lane)
      margins[lane] = node.ranks[lane] | (margins[lane] >> 31 & unranked);
    pending[level] = margins;
  };

  Found best;
  for (enter(); level < levels.size();) {
    Lanes open = pending[level];
    Rank rank = findLeast(open);
    if (rank < best.rank) {
      unsigned matches = 0;
      for (size_t lane = 0; lane < width; ++lane) {
        matches |= -static_cast<unsigned>(open[lane] == rank) & 1U << lane;
        open[lane] |= -(open[lane] == rank) & unranked;
      }
      size_t child = width * index + std::countr_zero(matches);
      if (level > 0) {
        pending[level--] = open;
        index = child;
        enter();
        continue;
      }
      best = {rank, static_cast<Slot>(child)};
    }
    ++level;
    index /= width;
  }
  work += 11 * visits;
  return best;
}

RangeTree::Found RangeTree::findBest(Range bounds, Work &work) const {
  if (bounds.begin >= std::ssize(earliestEnds) ||
      earliestEnds[bounds.begin] > bounds.end)
    return {};
  return search<false>(bounds, {}, work);
}

RangeTree::Found RangeTree::findBest(Range bounds, Range reach,
                                     Work &work) const {
  return search<true>(bounds, reach, work);
}

} // namespace berth::solver
