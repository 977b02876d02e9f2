#include "Schedule/Graph/Memory.h"

#include "Support/LiveBytes.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

std::vector<int64_t> schedule::liveBytesOf(const TensorGraph &graph,
                                           const TensorUsers &users) {
  LiveBytes live;
  for (int tensor : llvm::seq<int>(graph.tensors.size())) {
    Interval lifetime = users.lifetimeOf(tensor);
    live.add(lifetime.begin, lifetime.end, graph.bytesOf(tensor));
  }
  return live.profile(graph.nodes.size());
}

SmallVector<int, 2> schedule::inPlaceCandidates(const TensorGraph &graph,
                                                const GraphNode &node) {
  SmallVector<int, 2> tensors;
  for (const TensorRead &read : node.reads)
    if (read.tensor != none && graph.mayWriteInPlace(node, read.tensor))
      tensors.push_back(read.tensor);
  return tensors;
}

int64_t schedule::maxLoadOf(const TensorGraph &graph, bool inPlace) {
  TensorUsers users(graph);
  std::vector<int64_t> live = liveBytesOf(graph, users);
  int64_t peak = 0;
  for (auto [position, node, bytes] : llvm::enumerate(graph.nodes, live)) {
    int output = node.outputs.front().tensor;
    if (inPlace && users.writersOf(output).size() == 1 &&
        llvm::any_of(inPlaceCandidates(graph, node), [&](int tensor) {
          return users.lastUseOf(tensor) == int(position);
        }))
      bytes -= graph.bytesOf(output);
    peak = std::max(peak, bytes);
  }
  return peak;
}
