// The validator: a sweep over time with the live buffers ordered by offset.
//
// Invariant: the live buffers are disjoint, so a new one can only clash if it
// clashes with a neighbour. Cost: O(n log n) for n spans. The method is from
// Shamos and Hoey, "Geometric intersection problems", 1976.

#include "Solver/Validate.h"

#include <algorithm>
#include <compare>
#include <iterator>
#include <limits>
#include <map>

namespace berth::solver {
namespace {

using std::to_string;

/// Ordered so that at one time, spans end before others begin.
struct Event {
  Time time;
  bool begins;
  size_t buffer;
  auto operator<=>(const Event &) const = default;
};

Violation blame(size_t buffer, const std::string &fault) {
  return {{buffer}, "buffer " + to_string(buffer) + " " + fault};
}

std::string range(int64_t begin, int64_t end) {
  return "[" + to_string(begin) + ", " + to_string(end) + ")";
}

std::optional<Violation> checkBuffer(size_t index, const Buffer &buffer) {
  if (buffer.size < 0)
    return blame(index, "has the negative size " + to_string(buffer.size));
  if (buffer.alignment <= 0)
    return blame(index, "has alignment " + to_string(buffer.alignment) +
                            ", which is not positive");
  Time last = std::numeric_limits<Time>::min();
  for (auto [begin, end] : buffer.lifetime) {
    if (begin >= end)
      return blame(index, "has the empty span " + range(begin, end));
    if (begin < last)
      return blame(index, "has the span " + range(begin, end) +
                              " after one that ends at " + to_string(last));
    last = end;
  }
  return std::nullopt;
}

std::optional<Violation> checkOffsets(const Problem &problem,
                                      const Solution &solution) {
  if (solution.offsets.size() != problem.buffers.size())
    return Violation{{},
                     "there are " + to_string(solution.offsets.size()) +
                         " offsets for " + to_string(problem.buffers.size()) +
                         " buffers"};
  Bytes height = 0;
  for (size_t i = 0; i < problem.buffers.size(); ++i) {
    const Buffer &buffer = problem.buffers[i];
    Bytes offset = solution.offsets[i];
    if (offset < 0 || offset > std::numeric_limits<Bytes>::max() - buffer.size)
      return blame(i, "has offset " + to_string(offset) +
                          ", which is out of range");
    if (offset % buffer.alignment != 0)
      return blame(i, "has offset " + to_string(offset) +
                          ", which is not a multiple of its alignment " +
                          to_string(buffer.alignment));
    height = std::max(height, offset + buffer.size);
  }
  if (height != solution.height)
    return Violation{{},
                     "the height is " + to_string(height) + ", not " +
                         to_string(solution.height)};
  return std::nullopt;
}

std::vector<Event> sortedEvents(const Problem &problem) {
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

std::optional<Violation> sweep(const Problem &problem,
                               const Solution &solution) {
  auto top = [&](size_t i) {
    return solution.offsets[i] + problem.buffers[i].size;
  };
  auto describe = [&](size_t i) {
    return "buffer " + to_string(i) + " at bytes " +
           range(solution.offsets[i], top(i));
  };
  auto clash = [&](size_t other, const Event &event) {
    auto [a, b] = std::minmax(other, event.buffer);
    return Violation{{a, b},
                     describe(a) + " and " + describe(b) +
                         " are both live at time " + to_string(event.time)};
  };

  std::map<Bytes, size_t> live;
  Bytes load = 0;
  Bytes maxLoad = 0;
  for (const Event &event : sortedEvents(problem)) {
    Bytes offset = solution.offsets[event.buffer];
    Bytes size = problem.buffers[event.buffer].size;
    if (!event.begins) {
      live.erase(offset);
      load -= size;
      continue;
    }
    auto above = live.lower_bound(offset);
    if (above != live.end() && above->first < offset + size)
      return clash(above->second, event);
    if (above != live.begin() && top(std::prev(above)->second) > offset)
      return clash(std::prev(above)->second, event);
    live.emplace_hint(above, offset, event.buffer);
    load += size;
    maxLoad = std::max(maxLoad, load);
  }
  if (maxLoad != solution.maxLoad)
    return Violation{{},
                     "the max load is " + to_string(maxLoad) + ", not " +
                         to_string(solution.maxLoad)};
  return std::nullopt;
}

} // namespace

std::optional<Violation> checkProblem(const Problem &problem) {
  Bytes room = Bytes{1} << 62;
  for (size_t i = 0; i < problem.buffers.size(); ++i) {
    const Buffer &buffer = problem.buffers[i];
    if (auto violation = checkBuffer(i, buffer))
      return violation;
    if (buffer.size >= room || buffer.alignment >= room - buffer.size)
      return blame(i, "takes the sum of sizes and alignments to 2^62 or more");
    room -= buffer.size + buffer.alignment;
  }
  return std::nullopt;
}

std::optional<Violation> validate(const Problem &problem,
                                  const Solution &solution) {
  if (auto violation = checkProblem(problem))
    return violation;
  if (auto violation = checkOffsets(problem, solution))
    return violation;
  return sweep(problem, solution);
}

} // namespace berth::solver
