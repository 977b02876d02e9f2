// What `solve` promises: a valid packing, the least height, an honest `proven`,
// and one answer on any number of threads.

#include "Solver/Solve.h"
#include "BruteForce.h"
#include "Generate.h"
#include "Solver/Validate.h"

#include <gtest/gtest.h>

#include <limits>
#include <random>

namespace berth::solver {
namespace {

Solution solveAndValidate(const Problem &problem, const Options &options = {},
                          Statistics *statistics = nullptr) {
  Solution solution = solve(problem, options, statistics);
  if (auto violation = validate(problem, solution))
    ADD_FAILURE() << violation->message;
  return solution;
}

Options withBudget(Work budget) {
  Options options;
  options.budget = budget;
  return options;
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

TEST(Solve, ClaimsNoMoreThanItKnowsWhenTheBudgetRunsOut) {
  int unproven = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = generateScatter({7, 12, 3, 12, {1, 4}}, seed);
    Bytes least = findLeastHeight(problem);
    Statistics statistics;
    Solution solution =
        solveAndValidate(problem, withBudget(seed % 5 * 4000), &statistics);
    EXPECT_LE(statistics.lowerBound, least);
    EXPECT_GE(statistics.lowerBound, solution.maxLoad);
    EXPECT_TRUE(!solution.proven || solution.height == least);
    unproven += !solution.proven;
  }
  EXPECT_GT(unproven, 30);
}

TEST(Solve, StopsNearItsBudget) {
  constexpr Work budget = 3'000'000;
  Statistics statistics;
  Solution solution = solveAndValidate(generateScatter({200, 80, 4, 999}, 1),
                                       withBudget(budget), &statistics);
  EXPECT_FALSE(solution.proven);
  EXPECT_GE(statistics.work, budget);
  EXPECT_LT(statistics.work, budget + budget / 2);
}

TEST(Solve, DoesNotSearchWhenAGreedyPackingReachesMaxLoad) {
  Problem chain;
  for (Time time = 0; time < 100; ++time)
    chain.buffers.push_back({64, 64, {{time, time + 2}}});
  Statistics statistics;
  EXPECT_EQ(solveAndValidate(chain, {}, &statistics).height, 128);
  EXPECT_EQ(statistics.work, 0);
}

TEST(Solve, DoesNotSearchAPartThatIsLowerThanAnother) {
  Problem problem = generateScatter({200, 80, 4, 999}, 1);
  problem.buffers.push_back({1'000'000, 1, {{100, 101}}});
  Statistics statistics;
  EXPECT_TRUE(solveAndValidate(problem, {}, &statistics).proven);
  EXPECT_EQ(statistics.work, 0);
}

TEST(Solve, SearchesEveryPartThatIsTooHigh) {
  Problem problem;
  for (uint64_t seed = 0; seed < 10; ++seed)
    for (Buffer buffer : generatePerfect(40, seed).buffers) {
      buffer.lifetime.front().begin += 100 * seed;
      buffer.lifetime.front().end += 100 * seed;
      problem.buffers.push_back(buffer);
    }
  EXPECT_FALSE(solveAndValidate(problem, withBudget(0)).proven);
  Solution solution = solveAndValidate(problem);
  EXPECT_EQ(solution.height, solution.maxLoad);
}

TEST(Solve, ProvesNetworksWithinATenthOfTheBudget) {
  for (size_t buffers : {10, 100, 2000})
    for (int reusePercent : {0, 30, 60})
      for (uint64_t seed = 0; seed < 3; ++seed)
        EXPECT_TRUE(
            solveAndValidate(generateNetwork(buffers, reusePercent, seed),
                             withBudget(Options().budget / 10))
                .proven)
            << buffers << " buffers, " << reusePercent << "%, seed " << seed;
}

TEST(Solve, PacksAPartTooDenseToSearch) {
  Problem problem = generateScatter({6000, 12'000, 2, 999}, 1);
  Solution greedy = solveAndValidate(problem, withBudget(0));
  Solution boosted = solveAndValidate(problem, withBudget(30'000'000));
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
    Options options = withBudget(12'000'000);
    options.threads = 1;
    Statistics expected;
    Solution alone = solveAndValidate(problem, options, &expected);
    // The first, short rounds start no threads.
    if (expected.work > 5'000'000)
      ++(alone.proven ? solved : unsolved);
    for (unsigned threads : {2, 4}) {
      options.threads = threads;
      Statistics statistics;
      EXPECT_EQ(solve(problem, options, &statistics).offsets, alone.offsets);
      EXPECT_EQ(statistics.lowerBound, expected.lowerBound);
      EXPECT_EQ(statistics.work, expected.work);
    }
  }
  EXPECT_GT(solved, 0) << "no problem is won by a race between threads";
  EXPECT_GT(unsolved, 0) << "no problem runs out of budget";
}

} // namespace
} // namespace berth::solver
