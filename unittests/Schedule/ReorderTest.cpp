// The order of a small graph is compared with every order that it could have.

#include "Schedule/Graph/Memory.h"
#include "Schedule/Rewrites/Rewrites.h"
#include "mlir/IR/BuiltinTypes.h"

#include "gtest/gtest.h"

#include <numeric>
#include <random>

using namespace berth::schedule;

/// Returns a graph whose node `i` writes tensor `i`, and sums up to two earlier
/// ones.
static TensorGraph anyGraph(mlir::MLIRContext &context, std::mt19937 &random) {
  constexpr int nodes = 7;
  TensorGraph graph;
  for (int index = 0; index < nodes; ++index) {
    GraphTensor tensor(GraphTensor::Role::Temporary,
                       mlir::Float32Type::get(&context),
                       mlir::UnknownLoc::get(&context));
    tensor.shape = {int64_t(2 + random() % 40)};
    tensor.elementBytes = 1;
    GraphNode &node = graph.nodes.emplace_back();
    node.extents = {tensor.size(), 2};
    node.outputs.push_back({{0, {1, 0}}, graph.add(tensor)});
    for (unsigned reads = index ? random() % 3 : 0; reads--;)
      static_cast<TensorAccess &>(node.reads.emplace_back()) = {
          {0, {0, 1}}, int(random() % index)};
  }
  return graph;
}

static int64_t leastPeakOf(const TensorGraph &graph) {
  std::vector<int> order(graph.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  TensorGraph other = graph;
  int64_t least = INT64_MAX;
  do {
    for (auto [node, position] : llvm::zip(other.nodes, order))
      node = graph.nodes[position];
    if (other.writesBeforeReading())
      least = std::min(least, maxLoadOf(other, /*inPlace=*/true));
  } while (std::next_permutation(order.begin(), order.end()));
  return least;
}

TEST(Reorder, HasTheLeastPeakInASmallGraph) {
  mlir::MLIRContext context;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random(1);
  int lowered = 0;
  for (int i = 0; i < 60; ++i) {
    TensorGraph graph = anyGraph(context, random);
    int64_t least = leastPeakOf(graph);
    lowered += least < maxLoadOf(graph, /*inPlace=*/true);
    reorder(graph);
    EXPECT_TRUE(graph.writesBeforeReading());
    EXPECT_EQ(maxLoadOf(graph, /*inPlace=*/true), least);
  }
  EXPECT_GT(lowered, 10);
}
