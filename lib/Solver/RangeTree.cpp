// A range is a point (begin, end) in a k-d tree (Bentley, "Multidimensional
// binary search trees used for associative searching", 1975).
//
// Invariant: a node holds the best rank below it. Cost: O(log n) to set a rank
// and O(sqrt n) at worst to find one, in linear memory.

#include "Solver/RangeTree.h"

#include <bit>
#include <tuple>

namespace berth::solver {

RangeTree::RangeTree(std::span<const Range> ranges)
    : nodes(2 * std::bit_ceil(ranges.size())), leaves(ranges.size()) {
  std::vector<Entry> entries;
  entries.reserve(ranges.size());
  for (Range range : ranges)
    entries.emplace_back(range, entries.size());
  if (!entries.empty())
    build(1, entries, false);
}

void RangeTree::build(size_t node, std::span<Entry> entries, bool byEnd) {
  if (entries.size() == 1) {
    auto [range, index] = entries.front();
    nodes[node] = {range, range};
    leaves[index] = node;
    return;
  }
  size_t half = entries.size() / 2;
  std::ranges::nth_element(
      entries, entries.begin() + half, {}, [&](const Entry &entry) {
        auto [range, index] = entry;
        return byEnd ? std::tuple(range.end, range.begin, index)
                     : std::tuple(range.begin, range.end, index);
      });
  build(2 * node, entries.first(half), !byEnd);
  build(2 * node + 1, entries.subspan(half), !byEnd);
  const Node &a = nodes[2 * node];
  const Node &b = nodes[2 * node + 1];
  nodes[node] = {{std::min(a.outer.begin, b.outer.begin),
                  std::max(a.outer.end, b.outer.end)},
                 {std::max(a.inner.begin, b.inner.begin),
                  std::min(a.inner.end, b.inner.end)}};
}

void RangeTree::setRank(size_t range, Rank rank, Work &work) {
  for (size_t node = leaves[range]; nodes[node].best != rank; node /= 2) {
    nodes[node].best = rank;
    work += 2;
    if (node == 1)
      break;
    rank = std::min(rank, nodes[node ^ 1].best);
  }
}

RangeTree::Rank RangeTree::findBest(Range bounds, Work &work) const {
  Rank best = unranked;
  descend(1, bounds, best, work);
  return best;
}

void RangeTree::descend(size_t node, Range bounds, Rank &best,
                        Work &work) const {
  work += 3;
  const Node &here = nodes[node];
  if (here.best >= best || here.inner.begin < bounds.begin ||
      here.inner.end > bounds.end)
    return;
  if (here.outer.begin >= bounds.begin && here.outer.end <= bounds.end) {
    best = here.best;
    return;
  }
  size_t first = 2 * node + (nodes[2 * node].best != here.best);
  descend(first, bounds, best, work);
  descend(first ^ 1, bounds, best, work);
}

} // namespace berth::solver
