#include "Plan/Plan.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace berth;

namespace {
class CalleesTest : public testing::Test {
protected:
  FunctionPlan &addFunction(const std::string &name, int64_t arenaBytes) {
    FunctionPlan &function = plan.functions.emplace_back();
    function.name = name;
    PlannedArena &arena = function.arenas.emplace_back();
    arena.bytes = arena.maxLoad = arenaBytes;
    return function;
  }

  PlannedBuffer &addBuffer(const std::string &name, int64_t bytes,
                           int64_t offset, Interval lifetime) {
    Builder builder(&context);
    PlannedBuffer &buffer = plan.functions.back().buffers.emplace_back(
        builder.getUnknownLoc(), MemRefType::get({bytes}, builder.getI8Type()));
    buffer.name = name;
    buffer.bytes = bytes;
    buffer.placement = PlacementKind::Fixed;
    buffer.arena = 0;
    buffer.offset = offset;
    buffer.lifetime = {lifetime};
    return buffer;
  }

  void addCall(size_t callee, int64_t offset, int64_t point) {
    const FunctionPlan &target = plan.functions[callee];
    addBuffer("frame", target.arenas[0].bytes, offset, {point, point + 1})
        .workspaceOf = target.name;
    plan.functions.back().calls.push_back({point, callee});
  }

  MLIRContext context;
  Plan plan;
};
} // namespace

TEST_F(CalleesTest, MovesACalleesBuffersToTheirPlaceAndTime) {
  addFunction("callee", 30);
  addBuffer("x", 10, 0, {0, 2});
  addBuffer("y", 20, 10, {1, 4});
  addFunction("caller", 130);
  addBuffer("across", 100, 0, {0, 9});
  addCall(0, 100, 5);

  FunctionPlan whole = plan.withCallees(plan.functions[1]);
  ASSERT_EQ(whole.buffers.size(), 3U);
  // The call's one point has become the callee's four.
  EXPECT_EQ(whole.buffers[0].lifetime[0].end, 12);
  const PlannedBuffer &y = whole.buffers[2];
  EXPECT_EQ(y.name, "@callee/y");
  EXPECT_EQ(y.offset, 110);
  EXPECT_EQ(y.lifetime[0].begin, 6);
  EXPECT_EQ(y.lifetime[0].end, 9);
  EXPECT_EQ(whole.arenas[0].peak, 6);
  EXPECT_TRUE(whole.arenas[0].proven);
}

TEST_F(CalleesTest, ClaimsNoProofWhereTheLoadIsLess) {
  addFunction("callee", 30);
  addBuffer("x", 10, 0, {0, 1});
  addBuffer("y", 20, 10, {1, 2});
  addFunction("caller", 30);
  addCall(0, 0, 5);

  FunctionPlan whole = plan.withCallees(plan.functions[1]);
  EXPECT_EQ(whole.arenas[0].maxLoad, 20);
  EXPECT_FALSE(whole.arenas[0].proven);
}

TEST_F(CalleesTest, StopsShortOfAnExponentialTree) {
  addFunction("f0", 8);
  addBuffer("x", 8, 0, {0, 1});
  for (size_t level = 1; level <= 40; ++level) {
    addFunction("f" + std::to_string(level), 8);
    addCall(level - 1, 0, 1);
    addCall(level - 1, 0, 2);
  }
  FunctionPlan whole = plan.withCallees(plan.functions.back());
  EXPECT_LE(whole.buffers.size(), 100'002U);
  EXPECT_EQ(whole.arenas[0].maxLoad, 8);
}
