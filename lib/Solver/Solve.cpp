// Greedy by size: each buffer takes the lowest offset that is free.

#include "Solver/Solve.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace berth::solver {

static bool meet(const Buffer &a, const Buffer &b) {
  for (Span x : a.lifetime)
    for (Span y : b.lifetime)
      if (x.begin < y.end && y.begin < x.end)
        return true;
  return false;
}

Solution solve(const Problem &problem, const Options &) {
  const std::vector<Buffer> &buffers = problem.buffers;
  Solution solution;
  solution.offsets.assign(buffers.size(), 0);
  std::vector<size_t> order(buffers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](size_t i) { return std::pair(-buffers[i].size, i); });
  std::multimap<Bytes, size_t> placed;
  std::map<Time, Bytes> changes;
  for (size_t i : order) {
    const Buffer &buffer = buffers[i];
    Bytes offset = 0;
    for (auto [start, other] : placed) {
      if (start >= offset + buffer.size)
        break;
      Bytes top = start + buffers[other].size;
      if (top > offset && meet(buffer, buffers[other]))
        offset = ((top - 1) / buffer.alignment + 1) * buffer.alignment;
    }
    placed.emplace(offset, i);
    solution.offsets[i] = offset;
    solution.height = std::max(solution.height, offset + buffer.size);
    for (Span span : buffer.lifetime) {
      changes[span.begin] += buffer.size;
      changes[span.end] -= buffer.size;
    }
  }
  Bytes load = 0;
  for (auto [time, change] : changes)
    solution.maxLoad = std::max(solution.maxLoad, load += change);
  solution.proven = solution.height == solution.maxLoad;
  return solution;
}

} // namespace berth::solver
