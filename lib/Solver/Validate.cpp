// The validator: a sweep over time with the live bytes ordered by offset. It
// shares no code with the search, so that one mistake cannot hide in both.
//
// Invariant: the live buffers are disjoint, so a new one can only clash if it
// clashes with a neighbour. Cost: O(n log n) for n spans.

#include "Solver/Validate.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory_resource>

namespace berth::solver {
namespace {

using std::to_string;

/// The bytes of the arena that a buffer takes during one span.
struct Block {
  Time begin, end;
  Bytes bottom, top;
  size_t buffer;
};

std::string range(int64_t begin, int64_t end) {
  return "[" + to_string(begin) + ", " + to_string(end) + ")";
}

class Checker {
public:
  Checker(const Problem &problem, std::span<const std::string> names)
      : buffers(problem.buffers), names(names) {}

  /// All but clashes of pins.
  std::optional<Violation> checkBuffers() const;
  std::optional<Violation> checkPins();
  std::optional<Violation> checkOffsets(std::span<const Bytes> offsets);

  /// Set by `checkOffsets`.
  Bytes height = 0;
  Bytes maxLoad = 0;

private:
  std::string name(size_t index) const {
    return "buffer " +
           (names.empty() ? to_string(index) : "'" + names[index] + "'");
  }
  Violation blame(size_t index, const std::string &fault) const {
    return {{index}, name(index) + " " + fault};
  }
  Violation clash(const Block &live, const Block &born) const;
  std::optional<Violation> checkBuffer(size_t index) const;
  std::optional<Violation> checkOffset(size_t index, Bytes offset) const;
  void addBlocks(size_t index, Bytes offset);
  std::optional<Violation> sweep();

  std::span<const Buffer> buffers;
  std::span<const std::string> names;
  std::vector<Block> blocks;
};

Violation Checker::clash(const Block &live, const Block &born) const {
  auto describe = [&](const Block &block) {
    return name(block.buffer) + " at bytes " + range(block.bottom, block.top);
  };
  const Block &a = live.buffer < born.buffer ? live : born;
  const Block &b = live.buffer < born.buffer ? born : live;
  return {{a.buffer, b.buffer},
          describe(a) + " and " + describe(b) + " are both live at time " +
              to_string(born.begin)};
}

std::optional<Violation> Checker::checkBuffer(size_t index) const {
  const Buffer &buffer = buffers[index];
  if (buffer.size < 0)
    return blame(index, "has the negative size " + to_string(buffer.size));
  if (buffer.alignment <= 0)
    return blame(index, "has alignment " + to_string(buffer.alignment) +
                            ", which is not positive");
  Time last = std::numeric_limits<Time>::min();
  for (auto [begin, end, low, high] : buffer.lifetime) {
    if (begin >= end)
      return blame(index, "has the empty span " + range(begin, end));
    if (begin < last)
      return blame(index, "has the span " + range(begin, end) +
                              " after one that ends at " + to_string(last));
    if (low < 0 || low > high)
      return blame(index, "has the impossible bytes " + range(low, high) +
                              " in the span " + range(begin, end));
    last = end;
  }
  return buffer.pin ? checkOffset(index, *buffer.pin) : std::nullopt;
}

std::optional<Violation> Checker::checkOffset(size_t index,
                                              Bytes offset) const {
  const Buffer &buffer = buffers[index];
  auto fault = [&](const std::string &what) {
    return blame(index, "has offset " + to_string(offset) + ", which " + what);
  };
  if (offset < 0 || offset > std::numeric_limits<Bytes>::max() - buffer.size)
    return fault("is out of range");
  if (offset % buffer.alignment != 0)
    return fault("is not a multiple of its alignment " +
                 to_string(buffer.alignment));
  if (buffer.pin && offset != *buffer.pin)
    return fault("is not its pin " + to_string(*buffer.pin));
  return std::nullopt;
}

std::optional<Violation> Checker::checkBuffers() const {
  Bytes room = Bytes{1} << 62;
  Bytes highestPin = 0;
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (auto violation = checkBuffer(i))
      return violation;
    Bytes rise = std::max<Bytes>(buffers[i].pin.value_or(0) - highestPin, 0);
    highestPin += rise;
    for (Bytes term : {buffers[i].size, buffers[i].alignment, rise}) {
      if (term >= room)
        return blame(i, "takes the sum of sizes, alignments and the highest "
                        "pin to 2^62 or more");
      room -= term;
    }
  }
  return std::nullopt;
}

void Checker::addBlocks(size_t index, Bytes offset) {
  for (auto [begin, end, low, high] : buffers[index].lifetime)
    if (Bytes top = std::min(high, buffers[index].size); low < top)
      blocks.push_back({begin, end, offset + low, offset + top, index});
}

std::optional<Violation> Checker::sweep() {
  std::vector<std::pair<Time, size_t>> births, deaths;
  births.reserve(blocks.size());
  deaths.reserve(blocks.size());
  for (size_t i = 0; i < blocks.size(); ++i) {
    births.emplace_back(blocks[i].begin, i);
    deaths.emplace_back(blocks[i].end, i);
  }
  std::ranges::sort(births);
  std::ranges::sort(deaths);

  std::pmr::unsynchronized_pool_resource pool;
  std::pmr::map<Bytes, const Block *> live(&pool);
  std::vector<decltype(live)::iterator> entries(blocks.size());
  Bytes load = 0;
  auto death = deaths.begin();
  for (auto [time, index] : births) {
    for (; death->first <= time; ++death) {
      live.erase(entries[death->second]);
      load -= blocks[death->second].top - blocks[death->second].bottom;
    }
    const Block &block = blocks[index];
    auto above = live.lower_bound(block.bottom);
    if (above != live.end() && above->first < block.top)
      return clash(*above->second, block);
    if (above != live.begin() && std::prev(above)->second->top > block.bottom)
      return clash(*std::prev(above)->second, block);
    entries[index] = live.emplace_hint(above, block.bottom, &block);
    load += block.top - block.bottom;
    maxLoad = std::max(maxLoad, load);
  }
  return std::nullopt;
}

std::optional<Violation> Checker::checkPins() {
  for (size_t i = 0; i < buffers.size(); ++i)
    if (buffers[i].pin)
      addBlocks(i, *buffers[i].pin);
  return sweep();
}

std::optional<Violation> Checker::checkOffsets(std::span<const Bytes> offsets) {
  if (auto violation = checkBuffers())
    return violation;
  if (offsets.size() != buffers.size())
    return Violation{{},
                     "there are " + to_string(offsets.size()) +
                         " offsets for " + to_string(buffers.size()) +
                         " buffers"};
  blocks.reserve(buffers.size());
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (auto violation = checkOffset(i, offsets[i]))
      return violation;
    height = std::max(height, offsets[i] + buffers[i].size);
    addBlocks(i, offsets[i]);
  }
  return sweep();
}

std::optional<Violation> compare(const char *what, Bytes real, Bytes claimed) {
  if (real == claimed)
    return std::nullopt;
  return Violation{{},
                   std::string("the ") + what + " is " + to_string(real) +
                       ", not " + to_string(claimed)};
}

} // namespace

std::optional<Violation> checkBuffers(const Problem &problem,
                                      std::span<const std::string> names) {
  return Checker(problem, names).checkBuffers();
}

std::optional<Violation> checkProblem(const Problem &problem,
                                      std::span<const std::string> names) {
  Checker checker(problem, names);
  if (auto violation = checker.checkBuffers())
    return violation;
  return checker.checkPins();
}

std::optional<Violation> checkAndMeasure(const Problem &problem,
                                         Solution &solution,
                                         std::span<const std::string> names) {
  Checker checker(problem, names);
  std::optional<Violation> violation = checker.checkOffsets(solution.offsets);
  solution.height = checker.height;
  solution.maxLoad = checker.maxLoad;
  return violation;
}

std::optional<Violation> validate(const Problem &problem,
                                  const Solution &solution,
                                  std::span<const std::string> names) {
  Checker checker(problem, names);
  if (auto violation = checker.checkOffsets(solution.offsets))
    return violation;
  if (auto violation = compare("height", checker.height, solution.height))
    return violation;
  return compare("max load", checker.maxLoad, solution.maxLoad);
}

} // namespace berth::solver
