// The kernel of a matrix product, by layout, tile shape and target.

#include "Target/Kernel.h"

#include "mlir/IR/Builders.h"

#include "gtest/gtest.h"

using namespace mlir;
using namespace berth;

namespace {
class MatmulKernel : public testing::Test {
protected:
  /// Returns C(m, n) += A(m, k) * B(k, n) on 64 x 64 matrices.
  static KernelSpec matmul(Type element, bool isTransposed = false) {
    KernelSpec spec;
    spec.operands = {{element, {64, 0, 1}},
                     {element, {0, 1, 64}},
                     {element, {64, 1, 0}, /*isOutput=*/true}};
    if (isTransposed)
      spec.operands[1].strides = {0, 64, 1};
    spec.sequentialLoops.resize(3);
    spec.sequentialLoops.set(2);
    spec.arithmetic.cycles = 2;
    return spec;
  }

  MLIRContext context;
  Builder builder{&context};
  Type f32 = builder.getF32Type();
};
} // namespace

TEST_F(MatmulKernel, MovesTheContiguousParallelLoopInnermost) {
  KernelChoice choice = selectKernel(matmul(f32), {64, 64, 64}, Target());
  EXPECT_EQ(choice.loopOrder(matmul(f32)), (SmallVector<unsigned>{0, 2, 1}));
  EXPECT_EQ(choice.lanes, 8);
}

TEST_F(MatmulKernel, IsScalarAndSlowOnATransposedView) {
  KernelChoice dense = selectKernel(matmul(f32), {64, 64, 64}, Target());
  KernelChoice viewed = selectKernel(matmul(f32, true), {64, 64, 64}, Target());
  EXPECT_FALSE(viewed.isInterchanged);
  EXPECT_EQ(viewed.obstacle, KernelChoice::Obstacle::FloatSum);
  EXPECT_GT(viewed.cyclesPerIteration, 4 * dense.cyclesPerIteration);
}

TEST_F(MatmulKernel, VectorizesAnIntegerSumAlongItself) {
  KernelChoice choice =
      selectKernel(matmul(builder.getI16Type(), true), {64, 64, 64}, Target());
  EXPECT_EQ(choice.innermostLoop, 2u);
  EXPECT_EQ(choice.lanes, 16);
}

TEST_F(MatmulKernel, IsSlowerInNarrowTilesButNotInShortOnes) {
  auto cyclesIn = [&](ArrayRef<int64_t> tile) {
    return selectKernel(matmul(f32), tile, Target()).cyclesPerIteration;
  };
  EXPECT_EQ(cyclesIn({1, 64, 64}), cyclesIn({64, 64, 64}));
  EXPECT_GT(cyclesIn({64, 4, 64}), 2 * cyclesIn({64, 64, 64}));
  EXPECT_GT(cyclesIn({64, 1, 64}), cyclesIn({64, 4, 64}));
}

TEST_F(MatmulKernel, KeepsTheSumInARegisterWithoutVectors) {
  Target scalar{.vectorBytes = 0, .issueWidth = 1, .floatLatency = 1};
  EXPECT_FALSE(selectKernel(matmul(f32), {64, 64, 64}, scalar).isInterchanged);
  // A column of B that does not stay in the cache costs more than the stores.
  EXPECT_TRUE(selectKernel(matmul(f32), {64, 64, 4096}, scalar).isInterchanged);
}

TEST_F(MatmulKernel, KeepsTheOrderOfABodyWithEffects) {
  KernelSpec spec = matmul(f32);
  spec.hasEffects = true;
  EXPECT_EQ(selectKernel(spec, {64, 64, 64}, Target()).loopOrder(spec),
            (SmallVector<unsigned>{0, 1, 2}));
}
