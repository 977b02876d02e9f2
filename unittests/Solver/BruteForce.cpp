// `findLeastHeight` tries every order, dropping each buffer onto the earlier
// ones that it meets. Dropping a best packing's buffers in order of offset
// raises none of them, so some order reaches the least height. Cost: O(n! n).

#include "BruteForce.h"

#include <algorithm>
#include <limits>

namespace berth::solver {

static bool meet(const Buffer &a, const Buffer &b) {
  for (Span x : a.lifetime)
    for (Span y : b.lifetime)
      if (x.begin < y.end && y.begin < x.end)
        return true;
  return false;
}

/// A buffer that has not been dropped has a top of -1.
static void dropRest(const Problem &problem, std::vector<Bytes> &tops,
                     Bytes lastOffset, Bytes height, Bytes &best) {
  if (height >= best)
    return;
  if (std::ranges::count(tops, -1) == 0)
    best = height;
  for (size_t i = 0; i < tops.size(); ++i) {
    if (tops[i] >= 0)
      continue;
    const Buffer &buffer = problem.buffers[i];
    Bytes offset = 0;
    for (size_t other = 0; other < tops.size(); ++other)
      if (tops[other] > offset && meet(buffer, problem.buffers[other]))
        offset = tops[other];
    offset += (buffer.alignment - offset % buffer.alignment) % buffer.alignment;
    if (offset < lastOffset)
      continue;
    tops[i] = offset + buffer.size;
    dropRest(problem, tops, offset, std::max(height, tops[i]), best);
    tops[i] = -1;
  }
}

Bytes findLeastHeight(const Problem &problem) {
  std::vector<Bytes> tops(problem.buffers.size(), -1);
  Bytes best = std::numeric_limits<Bytes>::max();
  dropRest(problem, tops, 0, 0, best);
  return best;
}

bool shareBytes(const Buffer &a, Bytes atA, const Buffer &b, Bytes atB) {
  for (Span x : a.lifetime)
    for (Span y : b.lifetime)
      if (x.begin < y.end && y.begin < x.end &&
          std::max(atA + x.low, atB + y.low) <
              std::min(atA + std::min(x.high, a.size),
                       atB + std::min(y.high, b.size)))
        return true;
  return false;
}

static bool placeRest(std::span<const Buffer> buffers,
                      std::vector<Bytes> &offsets, Bytes height) {
  size_t next = offsets.size();
  if (next == buffers.size())
    return true;
  const Buffer &buffer = buffers[next];
  for (Bytes at = 0; at + buffer.size <= height; at += buffer.alignment) {
    bool free = buffer.pin.value_or(at) == at;
    for (size_t i = 0; i < next && free; ++i)
      free = !shareBytes(buffer, at, buffers[i], offsets[i]);
    offsets.push_back(at);
    if (free && placeRest(buffers, offsets, height))
      return true;
    offsets.pop_back();
  }
  return false;
}

Bytes tryEveryOffset(const Problem &problem) {
  std::vector<Buffer> buffers = problem.buffers;
  std::ranges::sort(buffers, std::greater(), [](const Buffer &buffer) {
    return std::pair(buffer.pin.has_value(), buffer.size);
  });
  std::vector<Bytes> offsets;
  Bytes height = 0;
  while (!placeRest(buffers, offsets, height))
    ++height;
  return height;
}

} // namespace berth::solver
