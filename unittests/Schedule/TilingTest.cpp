// Tile loops over small graphs that are built by hand, with no IR.

#include "Schedule/Tile/TilingSearch.h"
#include "mlir/IR/BuiltinTypes.h"

#include "gtest/gtest.h"

#include <cmath>

using namespace berth::schedule;

namespace {
class TilingTest : public testing::Test {
protected:
  /// Returns a new tensor of `f32`. Only a temporary adds to the live bytes.
  int addTensor(Shape shape,
                GraphTensor::Role role = GraphTensor::Role::Temporary) {
    GraphTensor tensor(role, mlir::Float32Type::get(&context),
                       mlir::UnknownLoc::get(&context));
    tensor.shape = std::move(shape);
    tensor.elementBytes = tensor.isTemporary() ? 4 : 0;
    tensor.outlives = !tensor.isTemporary();
    return graph.add(std::move(tensor));
  }
  int addInput(Shape shape) {
    return addTensor(std::move(shape), GraphTensor::Role::Input);
  }
  int addOutput(Shape shape) {
    return addTensor(std::move(shape), GraphTensor::Role::Output);
  }

  void addNode(Shape extents, const TensorAccess &output,
               llvm::ArrayRef<TensorAccess> reads) {
    GraphNode &node = graph.nodes.emplace_back();
    node.extents = std::move(extents);
    node.outputs.push_back(output);
    for (const TensorAccess &read : reads)
      static_cast<TensorAccess &>(node.reads.emplace_back()) = read;
    node.payloads.emplace_back();
    node.arithmetic.cycles = 2;
  }

  /// Adds `to[i] += from[i + k]` for k below 3.
  void addFilter(int from, int to) {
    addNode({graph.tensors[to].size(), 3}, {{0, {1, 0}}, to},
            {{{0, {1, 1}}, from}});
  }

  /// Adds two filters in a row, and returns the tensor of 102 between them.
  int addTwoFilters() {
    int middle = addTensor({102});
    addFilter(addInput({104}), middle);
    addFilter(middle, addOutput({100}));
    return middle;
  }

  /// Adds `to[m, n] += from[m, k] * weight[k, n]`, with a new weight.
  void addMatmul(int from, int to) {
    Shape in = graph.tensors[from].shape;
    int64_t m = in[0], k = in[1], n = graph.tensors[to].shape[1];
    addNode({m, n, k}, {{0, {n, 1, 0}}, to},
            {{{0, {k, 0, 1}}, from}, {{0, {0, 1, n}}, addInput({k, n})}});
  }

  /// Adds two products in a row, and returns the 64x64 tensor between them.
  int addTwoMatmuls() {
    int middle = addTensor({64, 64});
    addMatmul(addInput({64, 32}), middle);
    addMatmul(middle, addOutput({64, 32}));
    return middle;
  }

  static constexpr int64_t effort = 100'000;
  mlir::MLIRContext context;
  TensorGraph graph;
};
} // namespace

TEST_F(TilingTest, RecomputesTheHaloOfAFilter) {
  int middle = addTwoFilters();
  TileableDims dims(graph);
  for (int64_t tile : {1, 7, 10, 99}) {
    FusedLoop loop = *traceLoop(dims, {0, 2, /*axis=*/0, tile}).loop;
    int64_t trips = 0, computed = 0;
    for (int64_t first = 0; first < 100; first += tile, ++trips)
      computed += std::min<int64_t>(tile, 100 - first) + 2;
    EXPECT_EQ(loop.trips(), trips);
    EXPECT_EQ(loop.tilingOf(0).counts.iterations, computed);
    EXPECT_EQ(loop.tilingOf(1).counts.iterations, 100);
    EXPECT_EQ(loop.localWindowOf(middle)->length, tile + 2);
    EXPECT_EQ(loop.localWindowOf(middle)->carried, 0);
  }
}

TEST_F(TilingTest, ComputesEachElementOnceWithALineBuffer) {
  int middle = addTwoFilters();
  TileableDims dims(graph);
  TileChoice choice{0, 2, /*axis=*/0, /*tile=*/10, /*usesLineBuffers=*/true};
  TiledBody body(TileNest(dims, TimeEstimate::Nominal), TileTree{choice, {}});
  const FusedLoop &loop = *body.inner.front().nest.loops().back();
  EXPECT_EQ(loop.firstTrip, -1) << "one trip fills the line buffer";
  EXPECT_EQ(loop.localWindowOf(middle)->carried, 2);
  EXPECT_EQ(body.work(), workOf(graph));
  EXPECT_EQ(body.peak(), (12 + 2) * 4);
}

TEST_F(TilingTest, AccumulatesOverTilesOfASum) {
  int middle = addTwoMatmuls();
  TileableDims dims(graph);
  FusedLoop loop = *traceLoop(dims, {0, 2, /*axis=*/2, /*tile=*/8}).loop;
  EXPECT_TRUE(loop.tilingOf(1).accumulates);
  EXPECT_EQ(loop.tilingOf(0).counts.loop, 1) << "the first product's columns";
  EXPECT_EQ(loop.localWindowOf(middle)->dimension, 1);
}

TEST_F(TilingTest, TilesOnlyTheOutermostLoopOfASum) {
  addNode({4, 3, 5}, {{0, {1, 0, 0}}, addOutput({4})},
          {{{0, {15, 5, 1}}, addInput({60})}});
  EXPECT_EQ(tileableLoopsOf(graph.nodes[0]), (llvm::SmallVector<int>{0, 1}));
}

TEST_F(TilingTest, AsksForTilesOfWholeRowsThroughAReshape) {
  int middle = addTensor({10, 6});
  addNode({10, 6}, {{0, {6, 1}}, middle}, {{{0, {1, 0}}, addInput({10})}});
  addNode({60}, {{0, {1}}, addOutput({60})}, {{{0, {1}}, middle}});
  TileableDims dims(graph);
  EXPECT_EQ(traceLoop(dims, {0, 2, /*axis=*/0, /*tile=*/4}).missingFactor, 3);
  EXPECT_TRUE(traceLoop(dims, {0, 2, /*axis=*/0, /*tile=*/12}).loop);
}

TEST_F(TilingTest, StoresAGatheredTensorWhole) {
  int middle = addTwoFilters();
  TensorRead &read = graph.nodes[1].reads.front();
  read.kind = TensorRead::Kind::Gather;
  read.strides = {0, 0};
  TileableDims dims(graph);
  EXPECT_FALSE(dims.whyUntileable(middle).empty());
  TilingSearch search(dims, TimeEstimate::Nominal, effort);
  EXPECT_FALSE(search.findFastest(graph.bytesOf(middle) - 1, HUGE_VAL));
}

TEST_F(TilingTest, FindsPlansThatFitAndGetSlowerInLessRoom) {
  addTwoMatmuls();
  TileableDims dims(graph);
  TilingSearch search(dims, TimeEstimate::Nominal, effort);
  double previous = -1;
  for (int64_t room : {16384, 8192, 1024, 256, 32, 4}) {
    std::optional<TilePlan> plan = search.findFastest(room, HUGE_VAL);
    ASSERT_TRUE(plan) << room;
    TiledBody body(TileNest(dims, TimeEstimate::Nominal), plan->loops);
    EXPECT_LE(plan->peak, room);
    EXPECT_EQ(body.peak(), plan->peak);
    EXPECT_DOUBLE_EQ(body.cycles(), search.untiledCycles() + plan->addedCycles);
    EXPECT_GT(plan->addedCycles, std::exchange(previous, plan->addedCycles));
  }
  EXPECT_FALSE(search.findFastest(3, HUGE_VAL));
}

TEST_F(TilingTest, StopsShrinkingAtTheSlowdownLimit) {
  addTwoMatmuls();
  TileableDims dims(graph);
  TilingSearch search(dims, TimeEstimate::Nominal, effort);
  int64_t previous = search.untiled().peak;
  for (double share : {0.03, 0.25, 4.0}) {
    double limit = share * search.untiledCycles();
    TilePlan plan = search.findSmallest(limit, 0, [](int64_t) {});
    EXPECT_LT(plan.addedCycles, limit);
    EXPECT_LT(plan.peak, std::exchange(previous, plan.peak));
  }
}

TEST_F(TilingTest, KnowsThatAColumnDefeatsVectorization) {
  addTwoMatmuls();
  TileableDims dims(graph);
  auto firstKernelWith = [&](int axis) {
    TiledBody body(TileNest(dims, TimeEstimate::Kernel),
                   TileTree{{0, 2, axis, /*tile=*/1}, {}});
    return body.inner.front().nest.kernelAt(0);
  };
  NodeKernel byRows = firstKernelWith(0), byColumns = firstKernelWith(2);
  EXPECT_EQ(byRows.choice.lanes, 8);
  EXPECT_EQ(byColumns.choice.lanes, 1);
  EXPECT_GT(byColumns.cycles, 2 * byRows.cycles);
}
