#include "Schedule/Rewrites/GraphEditor.h"

#include "Schedule/Graph/Memory.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

GraphEditor::GraphEditor(TensorGraph &graph)
    : graph(graph), users(graph), live(liveBytesOf(graph, users)) {}

GraphEditor::~GraphEditor() {
  assert(oldNodes.empty() && "a change must be committed or undone");
  llvm::erase_if(graph.nodes,
                 [](const GraphNode &node) { return node.isErased(); });
}

void GraphEditor::put(int position, GraphNode node) {
  users.remove(position);
  graph.nodes[position] = std::move(node);
  users.add(position);
}

void GraphEditor::replace(int position, GraphNode node) {
  for (const GraphNode *changed : {&graph.nodes[position], &node}) {
    for (const TensorRead &read : changed->reads)
      if (read.tensor != none)
        oldLifetimes.try_emplace(read.tensor, users.lifetimeOf(read.tensor));
    for (const TensorAccess &output : changed->outputs)
      oldLifetimes.try_emplace(output.tensor, users.lifetimeOf(output.tensor));
  }
  oldNodes.try_emplace(position, graph.nodes[position]);
  put(position, std::move(node));
}

/// Returns two intervals that cover the positions that are in just one of `a`
/// and `b`.
static std::array<Interval, 2> symmetricDifference(Interval a, Interval b) {
  if (a.empty() || b.empty())
    return {a, b};
  return {Interval{std::min(a.begin, b.begin), std::max(a.begin, b.begin)},
          Interval{std::min(a.end, b.end), std::max(a.end, b.end)}};
}

/// Returns the hull of the positions whose live bytes the change may alter.
Interval GraphEditor::changedPositions() const {
  Interval hull{size(), 1};
  for (auto [tensor, old] : oldLifetimes)
    for (Interval part : symmetricDifference(old, users.lifetimeOf(tensor)))
      if (!part.empty() && graph.bytesOf(tensor))
        hull = {std::min(hull.begin, part.begin), std::max(hull.end, part.end)};
  return hull;
}

void GraphEditor::moveLiveBytes(int tensor, Interval from, Interval to) {
  int64_t bytes = graph.bytesOf(tensor);
  if (!bytes || from == to)
    return;
  live.add(from, -bytes);
  live.add(to, bytes);
}

RefusalText GraphEditor::commit() {
  Interval changed = changedPositions();
  int64_t before = live.maxIn(changed);
  for (auto [tensor, old] : oldLifetimes)
    moveLiveBytes(tensor, old, users.lifetimeOf(tensor));
  if (live.maxIn(changed) > before) {
    for (auto [tensor, old] : oldLifetimes)
      moveLiveBytes(tensor, users.lifetimeOf(tensor), old);
    undo();
    return "more bytes would be live";
  }
  oldNodes.clear();
  oldLifetimes.clear();
  return {};
}

void GraphEditor::undo() {
  for (auto &[position, node] : oldNodes)
    put(position, std::move(node));
  oldNodes.clear();
  oldLifetimes.clear();
}

RefusalText GraphEditor::checkInlinable(int position) const {
  const GraphNode &node = graph.nodes[position];
  if (node.outputs.size() != 1)
    return "its op has several outputs";
  if (!node.isElementwise())
    return "its op is a reduction";
  const TensorAccess &output = node.outputs.front();
  const GraphTensor &tensor = graph.tensors[output.tensor];
  if (!tensor.isTemporary())
    return "it is needed after the fusion region";
  if (users.writersOf(output.tensor).size() != 1 ||
      countDistinct(output, node.extents) != tensor.size())
    return "it is padded or concatenated";
  if (users.isGathered(output.tensor))
    return "a reader gathers from it";
  return {};
}
