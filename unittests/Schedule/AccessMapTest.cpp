// Each answer about access maps is compared with all their iterations.

#include "Schedule/Graph/AccessMap.h"

#include "gtest/gtest.h"

#include <random>
#include <set>

using namespace berth::schedule;

namespace {
struct TestedAccess {
  Shape extents;
  AccessMap access;
};

class AccessMapTest : public testing::Test {
protected:
  int64_t below(int64_t limit) { return int64_t(random() % limit); }

  TestedAccess anyNest() {
    constexpr int64_t strides[] = {0, 1, 1, 2, 3, 4, 6, 8, 12, 24};
    TestedAccess nest;
    nest.access.offset = below(2) * below(8);
    for (int64_t loops = 1 + below(3); loops--;) {
      nest.extents.push_back(1 + below(4));
      nest.access.strides.push_back(
          nest.extents.back() > 1 ? strides[below(std::size(strides))] : 0);
    }
    return nest;
  }

  static constexpr int cases = 5000;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random{1};
};

/// Returns what `access` gives in each iteration, in order.
std::vector<int64_t> valuesOf(const AccessMap &access, const Shape &extents) {
  std::vector<int64_t> values = {access.offset};
  for (size_t loop = 0; loop < extents.size(); ++loop)
    for (int64_t value : std::exchange(values, {}))
      for (int64_t index = 0; index < extents[loop]; ++index)
        values.push_back(value + index * access.strides[loop]);
  return values;
}
} // namespace

TEST_F(AccessMapTest, ACountOfDistinctElementsIsExact) {
  int counted = 0;
  for (int i = 0; i < cases; ++i) {
    auto [extents, access] = anyNest();
    std::vector<int64_t> values = valuesOf(access, extents);
    if (std::optional<int64_t> count = countDistinct(access, extents)) {
      ++counted;
      EXPECT_EQ(*count, std::ssize(std::set(values.begin(), values.end())));
    }
  }
  EXPECT_GT(counted, cases / 4);
}

TEST_F(AccessMapTest, ALocatedIterationExistsAndReachesTheSameElement) {
  int located = 0;
  for (int i = 0; i < cases; ++i) {
    TestedAccess use = anyNest();
    Shape shape = {1 + below(6), 1 + below(4), 1 + below(6)};
    std::optional<Coordinates> found =
        locate(use.access, use.extents, rowMajor(shape), shape);
    if (!found)
      continue;
    ++located;
    for (size_t loop = 0; loop < shape.size(); ++loop)
      EXPECT_LT((*found)[loop].maxValue(use.extents), shape[loop]);
    EXPECT_EQ(compose(rowMajor(shape), *found, use.extents.size()), use.access);
  }
  EXPECT_GT(located, cases / 10);
}

TEST_F(AccessMapTest, JoinedLoopsPairTheSameElements) {
  int joined = 0;
  for (int i = 0; i < cases; ++i) {
    auto [extents, from] = anyNest();
    AccessMap to = rowMajor(extents);
    std::vector<int64_t> before = valuesOf(from, extents);
    Shape unjoined = extents;
    joinLoops(extents, {&from, &to});
    joined += extents != unjoined;
    std::vector<int64_t> after(before.size(), -1);
    std::vector<int64_t> places = valuesOf(to, extents);
    std::vector<int64_t> values = valuesOf(from, extents);
    for (size_t k = 0; k < places.size(); ++k)
      after.at(places[k]) = values[k];
    EXPECT_EQ(after, before);
  }
  EXPECT_GT(joined, cases / 100);
}
