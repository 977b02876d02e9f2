// Reducing a problem to parts and cores keeps exactly what matters.

#include "Generate.h"
#include "Solver/Core.h"
#include "Solver/Overlaps.h"
#include "Solver/Split.h"

#include <gtest/gtest.h>

#include <set>

namespace berth::solver {
namespace {

using Pairs = std::set<std::pair<size_t, size_t>>;

Pairs findPairs(const Problem &problem) {
  Pairs pairs;
  for (size_t a = 0; a < problem.buffers.size(); ++a)
    for (size_t b = 0; b < problem.buffers.size(); ++b)
      for (Span x : problem.buffers[a].lifetime)
        for (Span y : problem.buffers[b].lifetime)
          if (x.begin < y.end && y.begin < x.end)
            pairs.emplace(a, b);
  return pairs;
}

Pairs findPairs(const Part &part) {
  Pairs pairs;
  Overlaps overlaps(part);
  int64_t visits = 0;
  for (const Item &item : part.items)
    visits += overlaps.forEachNeighbour(item, [&](ItemId other) {
      pairs.emplace(item.buffer, part.items[other].buffer);
    });
  EXPECT_EQ(Overlaps::countVisits(part), visits);
  return pairs;
}

TEST(Part, ABufferInAGapIsAPartOfItsOwn) {
  std::vector<Part> parts =
      splitIntoParts({{{8, 1, {{0, 2}, {4, 6}}}, {8, 1, {{2, 4}}}}}).parts;
  EXPECT_EQ(parts.size(), 2U);
}

TEST(Part, CountsInTheLargestExactUnit) {
  auto findUnit = [](Bytes alignmentOfA, Bytes alignmentOfB) {
    Problem problem{
        {{120, alignmentOfA, {{0, 1}}}, {180, alignmentOfB, {{0, 1}}}}};
    return splitIntoParts(problem).parts.front().unit;
  };
  EXPECT_EQ(findUnit(1, 1), 60);
  EXPECT_EQ(findUnit(1, 20), 60);
  EXPECT_EQ(findUnit(1, 8), 4);
  EXPECT_EQ(findUnit(64, 64), 64);
}

TEST(Part, TheBoundCountsAllPaddingButTheLargest) {
  Problem problem{{{60, 64, {{0, 1}}}, {1, 64, {{0, 1}}}}};
  EXPECT_EQ(boundByLoad(splitIntoParts(problem).parts.front()), 65);
}

TEST(Part, TheSameBuffersMeetAsInTheProblem) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    Problem problem = generateScatter({2 + seed % 9, 40, 3, 9}, seed);
    Pairs pairs;
    for (const Part &part : splitIntoParts(problem).parts)
      pairs.merge(findPairs(part));
    EXPECT_EQ(pairs, findPairs(problem)) << "seed " << seed;
  }
}

TEST(Core, TheSameBuffersMeetAsInThePart) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Part part = splitIntoParts(generateNetwork(90, 80, seed)).parts.front();
    std::vector<ItemId> chosen;
    std::set<size_t> buffers;
    for (ItemId id = 0; id < std::ssize(part.items); id += 1 + seed % 3) {
      chosen.push_back(id);
      buffers.insert(part.items[id].buffer);
    }
    Pairs expected = findPairs(part);
    std::erase_if(expected, [&](auto pair) {
      return !buffers.contains(pair.first) || !buffers.contains(pair.second);
    });

    Work work = 0;
    Part core = extractCore(part, chosen, work);
    EXPECT_EQ(findPairs(core), expected);
    widenToCliques(core, work);
    EXPECT_EQ(findPairs(core), expected);
  }
}

TEST(Core, ACliqueIsHeavierThanAnySection) {
  Part part =
      splitIntoParts(
          {{{1, 1, {{0, 2}}}, {2, 1, {{1, 3}}}, {4, 1, {{0, 1}, {2, 3}}}}})
          .parts.front();
  EXPECT_EQ(part.loads, (std::vector<Units>{5, 3, 6}));
  Work work = 0;
  widenToCliques(part, work);
  EXPECT_EQ(part.loads, std::vector<Units>{7});
}

} // namespace
} // namespace berth::solver
