#include "Placement/Assign/BufferStack.h"
#include "mlir/IR/Builders.h"
#include "gtest/gtest.h"

#include <random>
#include <set>

using namespace mlir;
using namespace berth;

namespace {
class BufferStackTest : public testing::Test {
protected:
  PlannedBuffer makeBuffer(std::vector<Interval> lifetime, int64_t bytes = 8) {
    Builder builder(&context);
    PlannedBuffer buffer(builder.getUnknownLoc(), builder.getI8Type());
    buffer.bytes = bytes;
    buffer.lifetime = std::move(lifetime);
    return buffer;
  }

  using BelowList = SmallVector<BufferBelow>;
  MLIRContext context;
  BufferStack stack;
};
} // namespace

TEST_F(BufferStackTest, ABufferRestsOnlyOnWhatIsLiveWithIt) {
  EXPECT_EQ(stack.push(0, makeBuffer({{0, 3}})), BelowList());
  EXPECT_EQ(stack.push(1, makeBuffer({{3, 6}})), BelowList());
  EXPECT_EQ(stack.push(2, makeBuffer({{2, 4}})), (BelowList{{0, 2}, {1, 3}}));
  // Buffer 2 covers buffer 1 at point 3.
  EXPECT_EQ(stack.push(3, makeBuffer({{3, 5}})), (BelowList{{2, 3}, {1, 4}}));
}

TEST_F(BufferStackTest, AnEmptyBufferCarriesNothing) {
  stack.push(0, makeBuffer({{0, 9}}, /*bytes=*/0));
  EXPECT_EQ(stack.push(1, makeBuffer({{0, 9}})), BelowList());
  EXPECT_EQ(stack.tops(), (SmallVector<size_t>{0, 1}));
}

TEST_F(BufferStackTest, AgreesWithATableOfPoints) {
  constexpr int64_t pointCount = 24;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random(1);
  std::vector<std::optional<size_t>> topAt(pointCount);
  for (size_t index = 0; index < 300; ++index) {
    std::vector<Interval> lifetime;
    for (int64_t begin = random() % 16; begin + 4 <= pointCount;
         begin += 5 + random() % 16)
      lifetime.push_back({begin, begin + 1 + int64_t(random() % 4)});

    BelowList expected;
    std::set<size_t> seen;
    for (Interval interval : lifetime) {
      for (int64_t point = interval.begin; point < interval.end; ++point) {
        if (topAt[point] && seen.insert(*topAt[point]).second)
          expected.push_back({*topAt[point], point});
        topAt[point] = index;
      }
    }
    ASSERT_EQ(stack.push(index, makeBuffer(lifetime)), expected);
  }
}
