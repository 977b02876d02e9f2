#include "Schedule/Graph/Costs.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

constexpr double timeToStart = 30;
constexpr double timeToMove = 0.25;
/// A row that is no multiple of this leaves lanes of a vector idle.
constexpr int64_t lanes = 8;

/// How often the loops that `walk` depends on run; without it, all loops.
static double countOf(const Node &node, ArrayRef<Share> shares,
                      const Linear *walk = nullptr) {
  auto depends = [&](int loop) { return !walk || walk->strides[loop]; };
  double count = 1;
  for (auto [loop, extent] : llvm::enumerate(node.extents))
    if (depends(loop))
      count *= double(extent);
  for (const Share &share : shares)
    count *= share.loop != none && depends(share.loop)
                 ? double(share.iterations) / double(node.extents[share.loop])
                 : double(share.trips);
  return count;
}

double schedule::workOf(const Node &node, ArrayRef<Share> shares) {
  return countOf(node, shares) * node.cost;
}

double schedule::timeOf(const Node &node, ArrayRef<Share> shares) {
  if (node.isHole())
    return 0;
  auto waste = [](int64_t length) {
    return double(llvm::alignTo(length, lanes)) / double(length);
  };
  double arithmetic = workOf(node, shares), starts = 1, moved = 0;
  for (const Share &share : shares) {
    starts *= double(share.trips);
    if (share.loop != none && node.outputs.front().strides[share.loop] == 1)
      arithmetic *= std::max(
          1.0, (1 + waste(share.length) / waste(node.extents[share.loop])) / 2);
  }
  for (const Read &read : node.reads)
    moved += countOf(node, shares, &read);
  for (const Use &output : node.outputs)
    moved += countOf(node, shares, &output);
  return arithmetic + timeOfCopies(starts, moved / 2);
}

double schedule::timeOfCopies(double copies, double elements) {
  return copies * timeToStart + 2 * elements * timeToMove;
}

double schedule::workOf(const Graph &graph) {
  double work = 0;
  for (const Node &node : graph.nodes)
    work += workOf(node);
  return work;
}

double schedule::timeOf(const Graph &graph) {
  double time = 0;
  for (const Node &node : graph.nodes)
    time += timeOf(node);
  return time;
}

std::vector<int64_t> schedule::loadsOf(const Graph &graph, const Users &users) {
  int count = int(graph.nodes.size());
  std::vector<int64_t> loads(count + 1);
  for (int tensor : llvm::seq<int>(graph.tensors.size())) {
    Life life = users.lifeOf(tensor);
    loads[std::max(life.first, 0)] += graph.bytesOf(tensor);
    loads[std::min(life.last + 1, count)] -= graph.bytesOf(tensor);
  }
  loads.pop_back();
  std::partial_sum(loads.begin(), loads.end(), loads.begin());
  return loads;
}

SmallVector<int, 2> schedule::overwritable(const Graph &graph,
                                           const Node &node) {
  SmallVector<int, 2> tensors;
  for (const Read &read : node.reads)
    if (read.tensor != none && graph.mayOverwrite(node, 0, read.tensor))
      tensors.push_back(read.tensor);
  return tensors;
}

int64_t schedule::peakOf(const Graph &graph, bool inPlace) {
  Users users(graph);
  std::vector<int64_t> loads = loadsOf(graph, users);
  int64_t peak = 0;
  for (auto [position, node, load] : llvm::enumerate(graph.nodes, loads)) {
    int output = node.outputs.front().tensor;
    if (inPlace && users.writersOf(output).size() == 1 &&
        llvm::any_of(overwritable(graph, node), [&](int tensor) {
          return users.lifeOf(tensor).last == int(position);
        }))
      load -= graph.bytesOf(output);
    peak = std::max(peak, load);
  }
  return peak;
}
