// Each algorithm is right on its own, so that no other can cover for it.

#include "BruteForce.h"
#include "Generate.h"
#include "Solver/FirstFit.h"
#include "Solver/Merging.h"
#include "Solver/Search.h"
#include "Solver/Shelves.h"
#include "Solver/Skyline.h"
#include "Solver/Solve.h"
#include "Solver/Split.h"
#include "Solver/Strategy.h"
#include "Solver/Urgency.h"

#include <gtest/gtest.h>

#include <random>

namespace berth::solver {
namespace {

/// One buffer that meets all others makes the problem a single part.
Problem generateOnePart(size_t buffers, Time duration, uint64_t seed) {
  const std::vector<Bytes> alignments[] = {{1}, {4}, {1, 2, 8}, {2, 3}};
  Problem problem = generateScatter(
      {buffers - 1, duration, 3, 12, alignments[seed % 4]}, seed);
  problem.buffers.push_back({4, 4, {{0, duration}}});
  return problem;
}

/// The same with pins and partial gaps, in each combination.
Problem generateTied(size_t buffers, Time duration, Bytes largest,
                     uint64_t seed) {
  const std::vector<Bytes> alignments[] = {{1}, {2}, {1, 2, 4}, {1, 3}};
  Problem problem = generateScatter(
      {buffers - 1, duration, 2, largest, alignments[seed % 4]}, seed);
  if (seed % 3 != 0)
    addPartialGaps(problem, 50, seed);
  problem.buffers.push_back({1, 1, {{0, duration}}});
  if (seed % 3 != 1)
    addPins(problem, 30, buffers * largest / 3, seed);
  return problem;
}

void expectValid(const Problem &problem, const Part &part,
                 const Packing &packing) {
  Options greedyOnly;
  greedyOnly.budget = 0;
  Solution solution = solve(problem, greedyOnly);
  solution.height = packing.height;
  copyOffsets(part, packing, solution.offsets);
  if (auto violation = validate(problem, solution))
    ADD_FAILURE() << violation->message;
}

TEST(RangeTree, FindsWhatAScanFinds) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937_64 random(1);
  auto drawRange = [&] {
    SectionId begin = random() % 50;
    return Range{begin, static_cast<SectionId>(begin + 1 + random() % 30)};
  };
  std::vector<Range> ranges(100);
  std::ranges::generate(ranges, drawRange);
  std::vector<RangeTree::Rank> ranks(ranges.size(), RangeTree::unranked);
  RangeTree tree(ranges);
  Work work = 0;
  for (int step = 0; step < 2000; ++step) {
    size_t changed = random() % ranges.size();
    ranks[changed] = step % 3 == 0 ? RangeTree::unranked
                                   : random() % 1000 * ranges.size() + changed;
    tree.setRank(tree.getSlot(changed), ranks[changed], work);
    Range bounds = drawRange();
    Range reach = drawRange();
    RangeTree::Rank best = RangeTree::unranked;
    RangeTree::Rank reaching = best;
    for (size_t i = 0; i < ranges.size(); ++i) {
      if (ranges[i].begin < bounds.begin || ranges[i].end > bounds.end)
        continue;
      best = std::min(best, ranks[i]);
      if (ranges[i].begin <= reach.begin && ranges[i].end >= reach.end)
        reaching = std::min(reaching, ranks[i]);
    }
    ASSERT_EQ(tree.findBest(bounds, work).rank, best) << "step " << step;
    ASSERT_EQ(tree.findBest(bounds, reach, work).rank, reaching)
        << "step " << step;
  }
}

TEST(Greedy, PackingsAreValidAndCompactingRaisesNothing) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = generateOnePart(60, 100, seed);
    Part part = splitIntoParts(problem).parts.front();
    Overlaps overlaps(part);
    FirstFit firstFit(part, overlaps);
    Skyline skyline(part);
    Work work = 0;
    expectValid(problem, part, firstFit.pack(orderBySize(part), work));
    expectValid(problem, part, skyline.pack(orderBySize(part), work));
    Packing loose = skyline.pack(Urgency(part, {}).getOrder(work), work);
    expectValid(problem, part, loose);
    Packing compact = firstFit.compact(loose.offsets, work);
    expectValid(problem, part, compact);
    EXPECT_TRUE(
        std::ranges::equal(compact.offsets, loose.offsets, std::less_equal()));
  }
}

TEST(Terraces, PackingsAreValidWithAlignment) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem =
        generateScatter({60, 100, 1, 99, {1, 1 + Bytes(seed % 8)}}, seed);
    problem.buffers.push_back({9, 2, {{0, 100, Bytes(seed % 3), 7}}});
    Part part = splitIntoParts(problem).parts.front();
    Work work = 0;
    for (Fill fill : {Fill::Strict, Fill::Thrifty})
      expectValid(problem, part,
                  Terraces(part).pack(orderBySize(part), fill, work, {}));
  }
}

TEST(Terraces, AThriftyPassWastesLessUnderASteadyLoad) {
  Problem problem = generateSteady(20'000, 1000, 1);
  Part part = splitIntoParts(problem).parts.front();
  Work work = 0;
  auto getWaste = [&](Fill fill) {
    Packing packing =
        Terraces(part).pack(Urgency(part, {}).getOrder(work), fill, work, {});
    return packing.height - boundByLoad(part);
  };
  EXPECT_LT(10 * getWaste(Fill::Thrifty), 9 * getWaste(Fill::Strict));
}

TEST(Greedy, KeepsPinsAndPartialGaps) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = generateTied(60, 20 + seed, 12, seed);
    Part part = splitIntoParts(problem).parts.front();
    Overlaps overlaps(part);
    FirstFit firstFit(part, overlaps);
    Work work = 0;
    expectValid(problem, part, firstFit.pack(orderBySize(part), work));
    expectValid(problem, part, shelveTheRest(part, part.getPins()));
    Packing loose = Skyline(part).pack(orderBySize(part), work);
    expectValid(problem, part, loose);
    Packing compact = firstFit.compact(loose.offsets, work);
    expectValid(problem, part, compact);
    EXPECT_LE(compact.height, loose.height);
  }
}

TEST(Greedy, UsesTheRoomBeneathAPinAndInAPartialGap) {
  Problem problem{
      {{4, 1, {{0, 4}}, 4}, {4, 1, {{0, 2}, {2, 4, 0, 1}}}, {3, 1, {{2, 4}}}}};
  Part part = splitIntoParts(problem).parts.front();
  Overlaps overlaps(part);
  Work work = 0;
  EXPECT_EQ(FirstFit(part, overlaps).pack(orderBySize(part), work).height, 8);
  EXPECT_EQ(Skyline(part).pack(Urgency(part, {}).getOrder(work), work).height,
            8);
}

TEST(Greedy, ShelvesWhatIsLeftWhenTimeIsUp) {
  std::atomic<bool> stop = true;
  Deadline passed({.stop = &stop});
  Problem problem = generateTied(1000, 500, 99, 2);
  Part part = splitIntoParts(problem).parts.front();
  Overlaps overlaps(part);
  auto expectCutShort = [&](auto &&packer) {
    Work whole = 0;
    Work cut = 0;
    packer.pack(orderBySize(part), whole);
    expectValid(problem, part, packer.pack(orderBySize(part), cut, passed));
    EXPECT_LT(2 * cut, whole);
  };
  expectCutShort(FirstFit(part, overlaps));
  expectCutShort(Skyline(part));
  problem = generateSteady(1000, 50, 1);
  part = splitIntoParts(problem).parts.front();
  expectCutShort(Skyline(part));
}

TEST(Merging, UndoesTheCutsOfARectangle) {
  Problem problem = generateCuts(3000, 1);
  problem.buffers.push_back({1, 1, {{0, 1 << 30}}});
  Part part = splitIntoParts(problem).parts.front();
  Merging merging(part);
  ASSERT_EQ(merging.countBlocks(), 1U);
  Packing packing = merging.expand({{0}});
  expectValid(problem, part, packing);
  EXPECT_EQ(packing.height, boundByLoad(part));
}

TEST(Merging, KeepsPinsAlignmentAndGaps) {
  size_t merges = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = generateTied(60, 8, 3, seed);
    Part part = splitIntoParts(problem).parts.front();
    Work work = 0;
    Merging merging(part);
    Part merged = merging.makePart();
    merges += part.items.size() - merged.items.size();
    expectValid(
        problem, part,
        merging.expand(Skyline(merged).pack(orderBySize(merged), work)));
  }
  EXPECT_GT(merges, 500U);
}

TEST(Skyline, WorkGrowsLittleFasterThanTheProblem) {
  auto measure = [](const Problem &problem) {
    Work work = 0;
    for (const Part &part : splitIntoParts(problem).parts)
      Skyline(part).pack(Urgency(part, {}).getOrder(work), work);
    return work;
  };
  EXPECT_LT(measure(generateNetwork(20'000, 30, 1)),
            20 * measure(generateNetwork(2000, 30, 1)));
  EXPECT_LT(measure(generateScatter({20'000, 40'000, 1, 999}, 1)),
            20 * measure(generateScatter({2000, 4000, 1, 999}, 1)));
  EXPECT_LT(measure(generateScatter({20'000, 40'000, 3, 999}, 1)),
            20 * measure(generateScatter({2000, 4000, 3, 999}, 1)));
}

/// Runs in the smallest slices, so that it also shows a search can be resumed.
Verdict finish(Search &search) {
  for (;;) {
    Work allowance = 1;
    if (Verdict verdict = search.run(allowance); verdict != Verdict::Undecided)
      return verdict;
  }
}

void expectFitsExactly(const Problem &problem, Bytes least, uint64_t seed) {
  SCOPED_TRACE(seed);
  Part part = splitIntoParts(problem).parts.front();
  Overlaps overlaps(part);
  Search search(part, overlaps, least, {}, {seed, seed % 3 == 0});
  ASSERT_EQ(finish(search), Verdict::Fits);
  std::span<const Units> offsets = search.getOffsets();
  Packing packing = makePacking(part, {offsets.begin(), offsets.end()});
  expectValid(problem, part, packing);
  EXPECT_EQ(packing.height, least);
  search.lowerCapacity(least - 1);
  EXPECT_EQ(finish(search), Verdict::DoesNotFit);
}

TEST(Search, FitsTheLeastHeightAndNotOneByteLess) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Problem problem = generateOnePart(7, 12, seed);
    expectFitsExactly(problem, findLeastHeight(problem), seed);
  }
}

TEST(Search, DoesSoWithPinsAndPartialGaps) {
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    Problem problem = generateTied(5 + seed % 2, 8, 5, seed);
    expectFitsExactly(problem, tryEveryOffset(problem), seed);
  }
}

TEST(Strategy, TakesABoundFromAnotherPartWithoutAddingToIt) {
  const std::pair<decltype(&makeWholeStrategy), Aim> kinds[] = {
      {makeWholeStrategy, Aim::LowerBound},
      {makeWholeStrategy, Aim::Between},
      {makeWholeStrategy, Aim::Highest},
      {makeCoreStrategy, Aim::LowerBound},
      {makeCoreStrategy, Aim::Highest}};
  Problem problem = generatePerfect(16, 1);
  Part part = splitIntoParts(problem).parts.front();
  Overlaps overlaps(part);
  // This part fits its load, and its next height up is a whole unit higher.
  Bytes least = boundByLoad(part);
  Bytes lifted = least + 1;
  for (auto [make, aim] : kinds)
    for (int liftAt = 0; liftAt < 10; ++liftAt) {
      std::unique_ptr<Strategy> strategy = make({part, &overlaps}, aim, {});
      Progress progress{least, {{}, 2 * least}};
      for (int step = 0; !progress.isClosed(); ++step) {
        Work allowance = 1;
        strategy->step(progress, allowance);
        if (step == liftAt)
          progress.raiseBound(lifted);
      }
      EXPECT_LE(progress.lowerBound, lifted);
      EXPECT_EQ(progress.best.height, least);
    }
}

} // namespace
} // namespace berth::solver
