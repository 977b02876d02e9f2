// The problem generators.

#include "Generate.h"

#include <algorithm>
#include <bit>
#include <map>
#include <queue>
#include <random>
#include <set>
#include <utility>

namespace berth::solver {
namespace {

/// The standard fixes the engine's output, but not that of its distributions.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}
  int64_t between(int64_t low, int64_t high) {
    return low + engine() % (high - low + 1);
  }
  bool percent(int chance) { return between(0, 99) < chance; }
  template <typename T>
  T pick(const std::vector<T> &choices) {
    return choices[between(0, std::ssize(choices) - 1)];
  }

private:
  std::mt19937_64 engine;
};

constexpr Bytes cacheLine = 64;
constexpr Bytes page = 4096;

Time drawLength(Random &random) {
  if (random.percent(70))
    return 2;
  return random.percent(95) ? random.between(3, 10) : random.between(10, 80);
}

} // namespace

Problem generateScatter(const ScatterShape &shape, uint64_t seed) {
  Random random(seed);
  Problem problem;
  while (problem.buffers.size() < shape.buffers) {
    Buffer buffer{random.between(1, shape.largestSize),
                  random.pick(shape.alignments),
                  {}};
    std::set<Time> times;
    size_t count = 2 * random.between(1, shape.spans);
    while (times.size() < std::min<size_t>(count, (shape.duration + 1) & ~1))
      times.insert(random.between(0, shape.duration));
    for (auto time = times.begin(); time != times.end(); std::advance(time, 2))
      buffer.lifetime.push_back({*time, *std::next(time)});
    problem.buffers.push_back(std::move(buffer));
  }
  return problem;
}

Problem generateNetwork(size_t buffers, int reusePercent, uint64_t seed) {
  Random random(seed);
  std::vector<Bytes> sizes(8);
  for (Bytes &size : sizes) {
    size = random.pick<Bytes>({1, 2, 3, 4, 6, 8, 12, 16, 24});
    size *= random.pick<Bytes>({7 * 7, 14 * 14, 28 * 28});
  }

  Problem problem;
  std::map<Bytes, size_t> reusable;
  for (Time time = 0; problem.buffers.size() < buffers; ++time) {
    Bytes size = cacheLine * (random.percent(85) ? random.pick(sizes)
                                                 : random.between(1, 16));
    Span span{time, time + drawLength(random)};
    auto old = reusable.find(size);
    if (old != reusable.end() && random.percent(reusePercent)) {
      std::vector<Span> &lifetime = problem.buffers[old->second].lifetime;
      if (lifetime.back().end <= time) {
        lifetime.push_back(span);
        continue;
      }
    }
    if (old == reusable.end() || random.percent(10))
      reusable[size] = problem.buffers.size();
    problem.buffers.push_back({size, cacheLine, {span}});
  }
  return problem;
}

Problem generatePerfect(size_t buffers, uint64_t seed) {
  constexpr Bytes height = 1000;
  Random random(seed);
  Problem problem;
  std::vector<Bytes> skyline(std::max<size_t>(buffers / 2, 1));
  for (;;) {
    auto first = std::ranges::min_element(skyline);
    Bytes level = *first;
    if (level == height)
      break;
    auto last = std::find_if(first, skyline.end(),
                             [&](Bytes other) { return other != level; });
    Time length = std::min<Time>(last - first, random.between(1, 16));
    Bytes top = std::min(height, level + random.between(1, height / 6));
    // Ending flush with a neighbour lets a later buffer span both.
    if (first != skyline.begin() && first[-1] - level < height / 4 &&
        random.percent(60))
      top = first[-1];
    std::fill_n(first, length, top);
    Time begin = first - skyline.begin();
    problem.buffers.push_back(
        {cacheLine * (top - level), cacheLine, {{begin, begin + length}}});
  }
  // The order in which they were stacked would give the answer away.
  for (size_t i = 1; i < problem.buffers.size(); ++i)
    std::swap(problem.buffers[i], problem.buffers[random.between(0, i)]);
  return problem;
}

Problem generateCuts(size_t buffers, uint64_t seed) {
  Random random(seed);
  Problem problem{{{1 << 30, 1, {{0, 1 << 30}}}}};
  for (size_t next = 0; problem.buffers.size() < buffers; ++next) {
    // Each generation is cut before the next, so that none gets too small.
    if (std::has_single_bit(problem.buffers.size()))
      next = 0;
    Buffer &buffer = problem.buffers[next];
    Buffer rest = buffer;
    Span &span = buffer.lifetime.front();
    int64_t share = random.between(200, 800);
    if (random.percent(50)) {
      buffer.size = buffer.size * share / 1000;
      rest.size -= buffer.size;
    } else {
      span.end = span.begin + (span.end - span.begin) * share / 1000;
      rest.lifetime.front().begin = span.end;
    }
    problem.buffers.push_back(std::move(rest));
  }
  return problem;
}

Problem generateStream(size_t buffers, int64_t live, uint64_t seed) {
  Random random(seed);
  Problem problem;
  for (Time time = 0; problem.buffers.size() < buffers; ++time)
    problem.buffers.push_back({random.between(1, page),
                               1,
                               {{time, time + random.between(1, 2 * live)}}});
  return problem;
}

Problem generateSteady(size_t buffers, int64_t live, uint64_t seed) {
  Problem problem = generateStream(buffers, live, seed);
  std::priority_queue<std::pair<Time, Bytes>> negatedEnds;
  Bytes room = live * page / 2;
  Time now = 0;
  for (Buffer &buffer : problem.buffers) {
    for (room -= buffer.size; room < 0; negatedEnds.pop()) {
      now = -negatedEnds.top().first;
      room += negatedEnds.top().second;
    }
    Span &span = buffer.lifetime.front();
    span = {now, now + span.end - span.begin};
    negatedEnds.emplace(-span.end, buffer.size);
  }
  return problem;
}

void addPartialGaps(Problem &problem, int percent, uint64_t seed) {
  Random random(~seed);
  for (Buffer &buffer : problem.buffers)
    for (Span whole : std::exchange(buffer.lifetime, {})) {
      Time middle = random.between(whole.begin, whole.end);
      for (Span half : {Span{whole.begin, middle}, Span{middle, whole.end}}) {
        if (random.percent(percent)) {
          half.low = random.between(0, buffer.size - 1);
          half.high = random.between(half.low + 1, buffer.size);
        }
        if (half.begin < half.end)
          buffer.lifetime.push_back(half);
      }
    }
}

void addPins(Problem &problem, int percent, Bytes highest, uint64_t seed) {
  Random random(seed + 12'345);
  for (Buffer &buffer : problem.buffers) {
    if (!random.percent(percent))
      continue;
    buffer.pin =
        random.between(0, highest / buffer.alignment) * buffer.alignment;
    if (checkProblem(problem))
      buffer.pin.reset();
  }
}

} // namespace berth::solver
