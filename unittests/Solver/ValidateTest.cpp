// The validator accepts what is right, and names what is wrong.

#include "Solver/Validate.h"
#include "BruteForce.h"
#include "Generate.h"

#include <gtest/gtest.h>

#include <limits>
#include <random>

namespace berth::solver {
namespace {

/// Buffer 2 lives in the gap of buffer 0, and buffer 1 meets them both.
Problem threeBuffers() {
  return {{{8, 4, {{0, 2}, {4, 6}}}, {4, 4, {{1, 5}}}, {8, 1, {{2, 4}}}}};
}

Solution packed() { return {{0, 8, 0}, 12, 12, true}; }

void expectViolation(const std::optional<Violation> &violation,
                     const std::vector<size_t> &buffers,
                     const std::string &message) {
  ASSERT_TRUE(violation) << message;
  EXPECT_EQ(violation->buffers, buffers);
  EXPECT_EQ(violation->message, message);
}

TEST(Validate, AcceptsBuffersThatTouchOrShareAGap) {
  EXPECT_FALSE(validate(threeBuffers(), packed()));
}

TEST(Validate, AcceptsBuffersThatTakeNoRoomAnywhere) {
  Problem problem{{{8, 1, {{0, 2}}}, {0, 1, {{0, 2}}}, {9, 1, {}}}};
  EXPECT_FALSE(validate(problem, {{0, 4, 0}, 9, 8, true}));
}

TEST(Validate, NamesAClashWithTheBufferBelow) {
  expectViolation(validate(threeBuffers(), {{0, 4, 8}, 16, 12, false}), {0, 1},
                  "buffer 0 at bytes [0, 8) and buffer 1 at bytes [4, 8) are "
                  "both live at time 1");
}

TEST(Validate, NamesAClashWithTheBufferAbove) {
  expectViolation(validate(threeBuffers(), {{0, 8, 1}, 12, 12, false}), {1, 2},
                  "buffer 1 at bytes [8, 12) and buffer 2 at bytes [1, 9) are "
                  "both live at time 2");
}

TEST(Validate, FindsAClashAfterAGap) {
  Problem problem{{{4, 1, {{0, 1}, {5, 6}}}, {4, 1, {{2, 6}}}}};
  expectViolation(validate(problem, {{0, 0}, 4, 8, false}), {0, 1},
                  "buffer 0 at bytes [0, 4) and buffer 1 at bytes [0, 4) are "
                  "both live at time 5");
}

TEST(Validate, RejectsBadOffsets) {
  expectViolation(validate(threeBuffers(), {{0, 8}, 12, 12, false}), {},
                  "there are 2 offsets for 3 buffers");
  expectViolation(validate(threeBuffers(), {{0, -4, 0}, 8, 12, false}), {1},
                  "buffer 1 has offset -4, which is out of range");
  expectViolation(
      validate(threeBuffers(), {{0, 9, 0}, 13, 12, false}), {1},
      "buffer 1 has offset 9, which is not a multiple of its alignment 4");
  Solution overflowing = packed();
  overflowing.offsets[2] = std::numeric_limits<Bytes>::max();
  expectViolation(
      validate(threeBuffers(), overflowing), {2},
      "buffer 2 has offset 9223372036854775807, which is out of range");
}

TEST(Validate, RejectsWrongTotals) {
  expectViolation(validate(threeBuffers(), {{0, 8, 0}, 11, 12, false}), {},
                  "the height is 12, not 11");
  expectViolation(validate(threeBuffers(), {{0, 8, 0}, 12, 20, false}), {},
                  "the max load is 12, not 20");
}

TEST(Validate, ChecksTheProblemFirst) {
  expectViolation(validate({{{4, 0, {}}}}, {{0}, 4, 0, false}), {0},
                  "buffer 0 has alignment 0, which is not positive");
}

TEST(Validate, RejectsAnOffsetThatIsNotThePin) {
  expectViolation(validate({{{4, 1, {}, 8}}}, {{0}, 4, 0, false}), {0},
                  "buffer 0 has offset 0, which is not its pin 8");
}

TEST(Validate, AgreesWithALookAtEveryPair) {
  int valid = 0;
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    Problem problem = generateScatter({5, 12, 2, 6}, seed);
    addPartialGaps(problem, 50, seed);
    std::mt19937_64 random(seed);
    Solution solution;
    bool clash = false;
    for (const Buffer &buffer : problem.buffers) {
      Bytes offset = random() % 16;
      for (size_t i = 0; i < solution.offsets.size(); ++i)
        clash |=
            shareBytes(buffer, offset, problem.buffers[i], solution.offsets[i]);
      solution.offsets.push_back(offset);
    }
    EXPECT_EQ(checkAndMeasure(problem, solution).has_value(), clash) << seed;
    valid += !clash;
  }
  EXPECT_GT(valid, 200);
  EXPECT_LT(valid, 1800);
}

TEST(CheckProblem, NamesPinsThatClash) {
  std::string names[] = {"a", "b", "c"};
  Problem problem{{{4, 1, {{0, 2}}, 0}, {4, 1, {{0, 9}}}, {4, 1, {{1, 3}}, 3}}};
  expectViolation(checkProblem(problem, names), {0, 2},
                  "buffer 'a' at bytes [0, 4) and buffer 'c' at bytes [3, 7) "
                  "are both live at time 1");
}

TEST(CheckProblem, AcceptsSpansThatTouch) {
  EXPECT_FALSE(checkProblem({{{4, 3, {{-2, 1}, {1, 2}}}}}));
}

TEST(CheckProblem, RejectsBadBuffers) {
  expectViolation(
      checkProblem({{{4, 1, {{0, 1, 3, 2}}}}}), {0},
      "buffer 0 has the impossible bytes [3, 2) in the span [0, 1)");
  expectViolation(checkProblem({{{-1, 1, {}}}}), {0},
                  "buffer 0 has the negative size -1");
  expectViolation(checkProblem({{{1, 1, {{3, 3}}}}}), {0},
                  "buffer 0 has the empty span [3, 3)");
  expectViolation(checkProblem({{{1, 1, {{0, 3}, {2, 4}}}}}), {0},
                  "buffer 0 has the span [2, 4) after one that ends at 3");
}

TEST(CheckProblem, RejectsSumsThatCouldOverflow) {
  Bytes half = Bytes{1} << 61;
  EXPECT_FALSE(checkProblem({{{half - 1, 1, {}}, {half - 2, 1, {}}}}));
  expectViolation(checkProblem({{{half - 1, 1, {}}, {half - 1, 1, {}}}}), {1},
                  "buffer 1 takes the sum of sizes, alignments and the highest "
                  "pin to 2^62 or more");
}

} // namespace
} // namespace berth::solver
