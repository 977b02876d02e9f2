// Both sums of live bytes are compared with an array that is updated point by
// point.

#include "Support/LiveBytes.h"
#include "Support/LiveBytesTree.h"

#include "gtest/gtest.h"

#include <random>

using namespace berth;

TEST(LiveBytes, AgreesWithASumAtEachPoint) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random(1);
  for (int64_t count = 1; count < 40; ++count) {
    auto anyInterval = [&] {
      auto begin = int64_t(random() % count);
      return Interval{begin, begin + 1 + int64_t(random() % (count - begin))};
    };
    std::vector<int64_t> expected(count);
    LiveBytes sum;
    LiveBytesTree tree(expected);
    for (int step = 0; step < 20; ++step) {
      Interval life = anyInterval(), asked = anyInterval();
      auto bytes = int64_t(1 + random() % 100);
      sum.add(life.begin, life.end, bytes);
      tree.add(life, bytes);
      for (int64_t point = life.begin; point < life.end; ++point)
        expected[point] += bytes;
      EXPECT_EQ(tree.maxIn(asked),
                *std::max_element(expected.begin() + asked.begin,
                                  expected.begin() + asked.end));
    }
    auto highest = std::max_element(expected.begin(), expected.end());
    EXPECT_EQ(sum.profile(count), expected);
    EXPECT_EQ(sum.peak().load, *highest);
    EXPECT_EQ(sum.peak().point, highest - expected.begin());
    EXPECT_EQ(LiveBytesTree(expected).maxLoad(), *highest);
  }
}

TEST(LiveBytes, CutsLifetimesToTheProfile) {
  LiveBytes sum;
  sum.add(-1, 1, 5);
  sum.add(2, 9, 7);
  EXPECT_EQ(sum.profile(3), (std::vector<int64_t>{5, 0, 7}));
  EXPECT_EQ(LiveBytesTree(sum.profile(3)).maxIn({3, 9}), 0);
}

TEST(LiveBytes, EstimatesDynamicSizesWithoutOverflow) {
  EXPECT_EQ(estimateBytes(std::vector<int64_t>{-1, 3}, 4), assumedExtent * 12);
  EXPECT_EQ(estimateBytes(std::vector<int64_t>(9, -1), 4), maxEstimatedBytes);
  EXPECT_EQ(estimateBytes(std::vector<int64_t>{INT64_MAX, 0}, 4), 0);
}
