// What `solve` promises: a valid packing, the least height, an honest `proven`,
// and one answer on any number of threads.

#include "Solver/Solve.h"
#include "BruteForce.h"
#include "Generate.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <random>

namespace berth::solver {
namespace {

Solution solveAndValidate(const Problem &problem, const Options &options = {},
                          Work *work = nullptr) {
  Work ignored = 0;
  Solution solution = solve(problem, options, {}, work ? *work : ignored);
  if (auto violation = validate(problem, solution))
    ADD_FAILURE() << violation->message;
  return solution;
}

/// Returns whether the least height is above the max load.
bool expectLeastHeight(const Problem &problem) {
  Solution solution = solveAndValidate(problem);
  EXPECT_EQ(solution.height, findLeastHeight(problem));
  EXPECT_TRUE(solution.proven);
  return solution.height > solution.maxLoad;
}

TEST(Solve, AnEmptyProblemHasHeightZero) {
  Solution solution = solveAndValidate({});
  EXPECT_EQ(solution.height, 0);
  EXPECT_TRUE(solution.proven);
}

TEST(Solve, BuffersThatTakeNoRoomGetOffsetZero) {
  Solution solution =
      solveAndValidate({{{8, 1, {{0, 4}}}, {0, 16, {{0, 4}}}, {20, 4, {}}}});
  EXPECT_EQ(solution.offsets, (std::vector<Bytes>{0, 0, 0}));
  EXPECT_EQ(solution.height, 20);
  EXPECT_EQ(solution.maxLoad, 8);
  EXPECT_TRUE(solution.proven);
}

TEST(Solve, AGapIsRoomForOthers) {
  Solution solution =
      solveAndValidate({{{8, 1, {{0, 1}, {1, 2}, {4, 6}}}, {8, 1, {{2, 4}}}}});
  EXPECT_EQ(solution.height, 8);
}

TEST(Solve, GapsCanForceAHeightAboveMaxLoad) {
  // Each pair meets, though the three are never live at once.
  Solution solution = solveAndValidate(
      {{{8, 1, {{0, 2}}}, {8, 1, {{1, 3}}}, {8, 1, {{0, 1}, {2, 3}}}}});
  EXPECT_EQ(solution.maxLoad, 16);
  EXPECT_EQ(solution.height, 24);
  EXPECT_TRUE(solution.proven);
}

TEST(Solve, TheBufferWithTheMostPaddingGoesOnTop) {
  Solution solution = solveAndValidate(
      {{{100, 64, {{0, 1}}}, {129, 64, {{0, 1}}}, {64, 64, {{0, 1}}}}});
  EXPECT_EQ(solution.offsets[1], 128 + 64);
  EXPECT_TRUE(solution.proven);
}

TEST(Solve, CopesWithTheLargestSizesAndTimes) {
  Bytes huge = (Bytes{1} << 60) - 5;
  Time first = std::numeric_limits<Time>::min();
  Time last = std::numeric_limits<Time>::max();
  expectLeastHeight({{{huge, 3, {{first, 1}}},
                      {huge, 1, {{0, last}}},
                      {huge, huge + 1, {{first, 0}, {1, last}}}}});
}

TEST(Solve, MatchesBruteForceWithGapsAndAlignment) {
  const std::vector<Bytes> alignments[] = {
      {1}, {4}, {1, 2, 4, 8}, {1, 3, 5}, {4, 6}};
  int aboveMaxLoad = 0;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    ScatterShape shape{4 + seed % 4, 10, static_cast<int>(1 + seed % 3), 12,
                       alignments[seed % 5]};
    Problem problem = generateScatter(shape, seed);
    if (seed % 7 < 2)
      problem.buffers[0] = problem.buffers[1];
    aboveMaxLoad += expectLeastHeight(problem);
  }
  EXPECT_GT(aboveMaxLoad, 200) << "too few of the problems need a proof";
}

TEST(Solve, MatchesBruteForceWhenSizesDifferByOrdersOfMagnitude) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = generateScatter({7, 12, 3, 9, {1, 64}}, seed);
    std::mt19937_64 random(seed);
    for (Buffer &buffer : problem.buffers)
      buffer.size <<= random() % 40;
    expectLeastHeight(problem);
  }
}

Problem generateTinyTied(uint64_t seed) {
  const std::vector<Bytes> alignments[] = {{1}, {2}, {1, 2, 4}, {1, 3}, {1}};
  Problem problem = generateScatter({6, 9, 2, 5, alignments[seed % 5]}, seed);
  addPartialGaps(problem, seed % 3 * 30, seed);
  if (seed % 7 < 2)
    problem.buffers[0] = problem.buffers[1];
  addPins(problem, seed % 4 * 15, 9, seed);
  return problem;
}

TEST(Solve, MatchesBruteForceWithPinsAndPartialGaps) {
  int aboveMaxLoad = 0;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = generateTinyTied(seed);
    Solution solution = solveAndValidate(problem);
    EXPECT_EQ(solution.height, tryEveryOffset(problem));
    EXPECT_TRUE(solution.proven);
    aboveMaxLoad += solution.height > solution.maxLoad;
  }
  EXPECT_GT(aboveMaxLoad, 200) << "too few of the problems need a proof";
}

TEST(Solve, ProvesThatACapacityIsTooSmallOnlyWhenItIs) {
  for (uint64_t seed = 1000; seed < 1300; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = generateTinyTied(seed);
    Bytes least = tryEveryOffset(problem);
    for (Bytes capacity : {Bytes{0}, least - 1, least, least + 1}) {
      Solution solution = solveAndValidate(problem, {.capacity = capacity});
      EXPECT_EQ(solution.height <= capacity, least <= capacity);
      EXPECT_EQ(solution.lowerBound > capacity, least > capacity);
      EXPECT_LE(solution.lowerBound, least);
    }
  }
}

TEST(Solve, ABufferCanBeAboveAnotherAtOneTimeAndBelowItAtAnother) {
  Solution solution = solveAndValidate(
      {{{6, 1, {{0, 1, 0, 2}, {1, 2, 4, 6}}}, {2, 1, {{0, 2}}}}});
  EXPECT_EQ(solution.offsets, (std::vector<Bytes>{0, 2}));
}

TEST(Solve, ABufferThatTakesNoRoomKeepsItsPin) {
  Solution solution = solveAndValidate({{{8, 1, {{0, 4}}}, {2, 1, {}, 20}}});
  EXPECT_EQ(solution.offsets, (std::vector<Bytes>{0, 20}));
  EXPECT_TRUE(solution.proven);
}

TEST(Solve, StopsAtTheFirstPackingWithinTheCapacity) {
  Problem problem = generatePerfect(300, 1);
  Solution greedy = solve(problem, {.budget = 0});
  Work work = 0;
  Solution solution =
      solveAndValidate(problem, {.capacity = greedy.height - 1}, &work);
  EXPECT_LT(solution.height, greedy.height);
  EXPECT_FALSE(solution.proven);
  EXPECT_LT(work, Options().budget / 100);
}

TEST(Solve, ReportsProgressAndStopsWhenAsked) {
  std::atomic<bool> stop = false;
  std::vector<Bytes> heights;
  Options options{.budget = std::numeric_limits<Work>::max(), .stop = &stop};
  options.onProgress = [&](Bytes height, Bytes lowerBound) {
    EXPECT_LT(lowerBound, height);
    heights.push_back(height);
    stop = heights.size() == 5;
  };
  Solution solution =
      solveAndValidate(generateScatter({200, 80, 4, 999}, 1), options);
  ASSERT_EQ(heights.size(), 5U);
  EXPECT_TRUE(std::ranges::is_sorted(heights, std::greater()));
  EXPECT_EQ(solution.height, heights.back());
}

TEST(Solve, GivesAValidPackingWithNoTimeAtAll) {
  Problem problem = generateScatter({200, 80, 4, 999, {1, 8}}, 1);
  addPins(problem, 10, 9999, 1);
  Work work = 0;
  solveAndValidate(problem, {.timeLimit = std::chrono::seconds(0)}, &work);
  EXPECT_EQ(work, 0);
}

TEST(Solve, ClaimsNoMoreThanItKnowsWhenTheBudgetRunsOut) {
  int unproven = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = generateScatter({7, 12, 3, 12, {1, 4}}, seed);
    Bytes least = findLeastHeight(problem);
    Solution solution = solveAndValidate(
        problem, {.budget = static_cast<Work>(seed % 5 * 4000)});
    EXPECT_LE(solution.lowerBound, least);
    EXPECT_GE(solution.lowerBound, solution.maxLoad);
    EXPECT_TRUE(!solution.proven || solution.height == least);
    unproven += !solution.proven;
  }
  EXPECT_GT(unproven, 30);
}

TEST(Solve, StopsNearItsBudget) {
  constexpr Work budget = 3'000'000;
  Work work = 0;
  Solution solution = solveAndValidate(generateScatter({200, 80, 4, 999}, 1),
                                       {.budget = budget}, &work);
  EXPECT_FALSE(solution.proven);
  EXPECT_GE(work, budget);
  EXPECT_LT(work, budget + budget / 2);
}

TEST(Solve, DoesNotSearchWhenAGreedyPackingReachesMaxLoad) {
  Problem chain;
  for (Time time = 0; time < 100; ++time)
    chain.buffers.push_back({64, 64, {{time, time + 2}}});
  Work work = 0;
  EXPECT_EQ(solveAndValidate(chain, {}, &work).height, 128);
  EXPECT_EQ(work, 0);
}

TEST(Solve, DoesNotSearchAPartThatIsLowerThanAnother) {
  Problem problem = generateScatter({200, 80, 4, 999}, 1);
  problem.buffers.push_back({1'000'000, 1, {{100, 101}}});
  Work work = 0;
  EXPECT_TRUE(solveAndValidate(problem, {}, &work).proven);
  EXPECT_EQ(work, 0);
}

TEST(Solve, SearchesEveryPartThatIsTooHigh) {
  Problem problem;
  for (uint64_t seed = 0; seed < 10; ++seed)
    for (Buffer buffer : generatePerfect(40, seed).buffers) {
      buffer.lifetime.front().begin += 100 * seed;
      buffer.lifetime.front().end += 100 * seed;
      problem.buffers.push_back(buffer);
    }
  EXPECT_FALSE(solveAndValidate(problem, {.budget = 0}).proven);
  Solution solution = solveAndValidate(problem);
  EXPECT_EQ(solution.height, solution.maxLoad);
}

TEST(Solve, ProvesNetworksWithinATenthOfTheBudget) {
  for (size_t buffers : {10, 100, 2000})
    for (int reusePercent : {0, 30, 60})
      for (uint64_t seed = 0; seed < 3; ++seed)
        EXPECT_TRUE(
            solveAndValidate(generateNetwork(buffers, reusePercent, seed),
                             {.budget = Options().budget / 10})
                .proven)
            << buffers << " buffers, " << reusePercent << "%, seed " << seed;
}

TEST(Solve, PacksAPartTooDenseToSearch) {
  Problem problem = generateScatter({6000, 12'000, 2, 999}, 1);
  Solution greedy = solveAndValidate(problem, {.budget = 0});
  Solution boosted = solveAndValidate(problem, {.budget = 30'000'000});
  EXPECT_LT(greedy.height, greedy.maxLoad + greedy.maxLoad / 5);
  EXPECT_LT(boosted.height, greedy.height);
}

TEST(Solve, GivesOneAnswerOnAnyNumberOfThreads) {
  int solved = 0;
  int unsolved = 0;
  for (const Problem &problem :
       {generateScatter({200, 80, 4, 999, {1, 8}}, 1), generatePerfect(50, 4),
        generateNetwork(1000, 90, 1), generateNetwork(1000, 90, 2),
        generateNetwork(1000, 90, 5)}) {
    Options options = {.budget = 12'000'000};
    options.threads = 1;
    Work expected = 0;
    Solution alone = solveAndValidate(problem, options, &expected);
    // The first, short rounds start no threads.
    if (expected > 5'000'000)
      ++(alone.proven ? solved : unsolved);
    for (unsigned threads : {2, 4}) {
      options.threads = threads;
      Work work = 0;
      Solution shared = solve(problem, options, {}, work);
      EXPECT_EQ(shared.offsets, alone.offsets);
      EXPECT_EQ(shared.lowerBound, alone.lowerBound);
      EXPECT_EQ(work, expected);
    }
  }
  EXPECT_GT(solved, 0) << "no problem is won by a race between threads";
  EXPECT_GT(unsolved, 0) << "no problem runs out of budget";
}

} // namespace
} // namespace berth::solver
