// The order of a small graph is compared with every order that it could have.

#include "Schedule/Graph/Costs.h"
#include "Schedule/Rewrites/Rewrites.h"
#include "mlir/IR/BuiltinTypes.h"

#include "gtest/gtest.h"

#include <numeric>
#include <random>

using namespace berth::schedule;

/// Node `i` writes tensor `i`, and sums up to two earlier ones.
static Graph anyGraph(mlir::MLIRContext &context, std::mt19937 &random) {
  constexpr int nodes = 7;
  Graph graph;
  for (int index = 0; index < nodes; ++index) {
    Tensor tensor(Tensor::Role::Temporary, mlir::Float32Type::get(&context),
                  mlir::UnknownLoc::get(&context));
    tensor.shape = {int64_t(2 + random() % 40)};
    tensor.elementBytes = 1;
    Node &node = graph.nodes.emplace_back();
    node.extents = {tensor.size(), 2};
    node.outputs.push_back({{0, {1, 0}}, graph.add(tensor)});
    for (unsigned reads = index ? random() % 3 : 0; reads--;)
      static_cast<Use &>(node.reads.emplace_back()) = {{0, {0, 1}},
                                                       int(random() % index)};
  }
  return graph;
}

static bool writesBeforeReading(const Graph &graph) {
  std::vector<bool> written(graph.tensors.size());
  return llvm::all_of(graph.nodes, [&](const Node &node) {
    written[node.outputs.front().tensor] = true;
    return llvm::all_of(node.reads,
                        [&](const Read &read) { return written[read.tensor]; });
  });
}

static int64_t leastPeakOf(const Graph &graph) {
  std::vector<int> order(graph.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  Graph other = graph;
  int64_t least = INT64_MAX;
  do {
    for (auto [node, position] : llvm::zip(other.nodes, order))
      node = graph.nodes[position];
    if (writesBeforeReading(other))
      least = std::min(least, peakOf(other, /*inPlace=*/true));
  } while (std::next_permutation(order.begin(), order.end()));
  return least;
}

TEST(Order, HasTheLeastPeakInASmallGraph) {
  mlir::MLIRContext context;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random(1);
  int lowered = 0;
  for (int i = 0; i < 60; ++i) {
    Graph graph = anyGraph(context, random);
    int64_t least = leastPeakOf(graph);
    lowered += least < peakOf(graph, /*inPlace=*/true);
    reorder(graph);
    EXPECT_TRUE(writesBeforeReading(graph));
    EXPECT_EQ(peakOf(graph, /*inPlace=*/true), least);
  }
  EXPECT_GT(lowered, 10);
}
