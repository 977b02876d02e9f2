// Makes a value again, from what is live anyway, in place of keeping it.

#include "Schedule/Graph/Costs.h"
#include "Schedule/Rewrites/Rewrites.h"

#include <map>
#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

constexpr size_t maxRepeatedNodes = 8;
/// A value is not worth any time if it is less than this part of the load.
constexpr double leastShare = 0.02;

namespace {
class Remaker {
public:
  Remaker(Graph &graph, double slack)
      : graph(graph), users(graph), loads(loadsOf(graph, users)), slack(slack),
        latest(llvm::to_vector(llvm::seq<int>(graph.tensors.size()))),
        elapsed(1) {
    for (const Node &node : graph.nodes)
      elapsed.push_back(elapsed.back() + timeOf(node));
    lastUse.assign(graph.tensors.size(), none);
  }

  void run() {
    std::vector<Node> nodes;
    for (auto [position, node] : llvm::enumerate(graph.nodes)) {
      for (const Read &read : node.reads) {
        if (read.tensor == none)
          continue;
        if (std::optional<std::set<int>> recipe = plan(read.tensor, position))
          repeat(*recipe, read.tensor, nodes);
        lastUse[read.tensor] = position;
      }
      for (Read &read : nodes.emplace_back(node).reads)
        if (read.tensor != none)
          read.tensor = latest[read.tensor];
    }
    graph.nodes = std::move(nodes);
  }

private:
  /// Adds the nodes that make `tensor` from what is live at `position`.
  bool collect(int tensor, int position, std::set<int> &recipe) const {
    if (!graph.tensors[tensor].isTemporary())
      return false;
    for (int writer : users.writersOf(tensor)) {
      const Node &node = graph.nodes[writer];
      if (!recipe.insert(writer).second)
        continue;
      if (writer >= position || node.outputs.size() != 1 ||
          recipe.size() > maxRepeatedNodes)
        return false;
      for (const Read &read : node.reads)
        if (read.tensor != none && graph.bytesOf(read.tensor) &&
            users.lifeOf(read.tensor).last < position &&
            !collect(read.tensor, position, recipe))
          return false;
    }
    return true;
  }

  /// The nodes to repeat for the read of `tensor` at `position`, if that pays.
  std::optional<std::set<int>> plan(int tensor, int position) {
    int since = lastUse[tensor] + 1;
    std::set<int> recipe;
    if (!since || since >= position || !collect(tensor, position, recipe))
      return std::nullopt;
    double time = 0;
    std::set<int> made;
    for (int writer : recipe) {
      time += timeOf(graph.nodes[writer]);
      made.insert(graph.nodes[writer].outputs.front().tensor);
    }
    int64_t bytes = graph.bytesOf(tensor), passing = -bytes;
    for (int other : made)
      passing += graph.bytesOf(other);
    auto between = MutableArrayRef(loads).slice(since, position - since);
    int64_t highest = *llvm::max_element(between);
    if (time > slack * (elapsed[position] - elapsed[since]) ||
        spent + time > slack * elapsed.back() ||
        double(bytes) < leastShare * double(highest) ||
        (passing && loads[position] + passing > highest))
      return std::nullopt;
    spent += time;
    for (int64_t &load : between)
      load -= bytes;
    return recipe;
  }

  void repeat(const std::set<int> &recipe, int tensor,
              std::vector<Node> &nodes) {
    std::map<int, int> copies;
    for (int writer : recipe) {
      Node &node = nodes.emplace_back(graph.nodes[writer]);
      for (Read &read : node.reads)
        if (read.tensor != none)
          read.tensor = copies.contains(read.tensor) ? copies[read.tensor]
                                                     : latest[read.tensor];
      int &output = node.outputs.front().tensor;
      if (!copies.contains(output))
        copies[output] = graph.add(graph.tensors[output]);
      output = copies[output];
    }
    latest[tensor] = copies[tensor];
  }

  Graph &graph;
  Users users;
  std::vector<int64_t> loads;
  double slack, spent = 0;
  /// For each tensor, the one that stands for it now, and its last read so far.
  SmallVector<int> latest, lastUse;
  std::vector<double> elapsed;
};
} // namespace

void schedule::remakeValues(Graph &graph, double slack) {
  Remaker(graph, slack).run();
}
