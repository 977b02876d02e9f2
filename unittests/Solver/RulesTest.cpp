// Each pruning rule keeps answers and saves work.

#include "BruteForce.h"
#include "Generate.h"
#include "Solver/Solve.h"

#include <gtest/gtest.h>

namespace berth::solver {
namespace {

struct RuleCase {
  const char *name;
  bool Rules::*rule;
  /// Problems of the kind that the rule is for.
  Problem (*generate)(uint64_t seed);
};

std::ostream &operator<<(std::ostream &stream, const RuleCase &rule) {
  return stream << rule.name;
}

Problem makePerfect(uint64_t seed) { return generatePerfect(24, seed); }

Problem makeCuts(uint64_t seed) { return generateCuts(100, seed); }

Problem makeAligned(uint64_t seed) {
  return generateScatter({11, 8, 1, 20, {3, 4, 5}}, seed);
}

Problem makeGapped(uint64_t seed) {
  return generateScatter({9, 30, 4, 20}, seed);
}

Problem makeTriplets(uint64_t seed) {
  Problem problem;
  for (const Buffer &buffer :
       generateScatter({3, 4, 2, 9, {2, 3}}, seed).buffers)
    problem.buffers.insert(problem.buffers.end(), 3, buffer);
  return problem;
}

Problem makeNetwork(uint64_t seed) { return generateNetwork(40, 90, seed); }

class PruningRule : public testing::TestWithParam<RuleCase> {
protected:
  /// Merging would settle many problems before the other rules had a say.
  static Rules withRule() {
    return {.merges = GetParam().rule == &Rules::merges};
  }
  static Rules withoutRule() {
    Rules rules = withRule();
    rules.*GetParam().rule = false;
    return rules;
  }
};

TEST_P(PruningRule, IsNotNeededToMatchBruteForce) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Problem problem = generateScatter({6, 10, 3, 9, {1, 2, 3}}, seed);
    if (seed % 2 == 0)
      problem.buffers[0] = problem.buffers[1];
    Work work = 0;
    Solution solution = solve(problem, {}, withoutRule(), work);
    EXPECT_EQ(solution.height, findLeastHeight(problem)) << "seed " << seed;
    EXPECT_TRUE(solution.proven) << "seed " << seed;
  }
}

TEST_P(PruningRule, KeepsAnswersAndHalvesWork) {
  Work workWith = 0;
  Work workWithout = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = GetParam().generate(seed);
    Work work = 0;
    Solution with = solve(problem, {}, withRule(), work);
    ASSERT_TRUE(with.proven);
    workWith += work;

    // Without the rule the proof may be out of reach, but nothing that is found
    // may contradict it.
    Solution without =
        solve(problem, {.budget = 10 * work + 1'000'000}, withoutRule(), work);
    EXPECT_GE(without.height, with.height);
    EXPECT_LE(without.lowerBound, with.height);
    workWithout += work;
  }
  EXPECT_LT(2 * workWith, workWithout);
}

INSTANTIATE_TEST_SUITE_P(
    Rules, PruningRule,
    testing::Values(RuleCase{"SectionLoads", &Rules::sectionLoads, makePerfect},
                    RuleCase{"Backjumping", &Rules::backjumping, makePerfect},
                    RuleCase{"Nogoods", &Rules::nogoods, makeAligned},
                    RuleCase{"Twins", &Rules::twins, makeTriplets},
                    RuleCase{"Cores", &Rules::cores, makeNetwork},
                    RuleCase{"Cliques", &Rules::cliques, makeGapped},
                    RuleCase{"Merges", &Rules::merges, makeCuts}),
    testing::PrintToStringParamName());

} // namespace
} // namespace berth::solver
