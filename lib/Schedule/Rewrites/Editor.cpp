#include "Schedule/Rewrites/Editor.h"

#include "Schedule/Graph/Costs.h"

using namespace berth::schedule;

Editor::Editor(Graph &graph)
    : graph(graph), users(graph), loads(loadsOf(graph, users)) {}

Editor::~Editor() {
  llvm::erase_if(graph.nodes, [](const Node &node) { return node.isHole(); });
}

void Editor::put(int position, Node node) {
  users.remove(position);
  graph.nodes[position] = std::move(node);
  users.add(position);
}

void Editor::replace(int position, Node node) {
  for (const Node *changed : {&graph.nodes[position], &node}) {
    for (const Read &read : changed->reads)
      if (read.tensor != none)
        oldLives.try_emplace(read.tensor, users.lifeOf(read.tensor));
    for (const Use &output : changed->outputs)
      oldLives.try_emplace(output.tensor, users.lifeOf(output.tensor));
  }
  oldNodes.try_emplace(position, graph.nodes[position]);
  put(position, std::move(node));
}

/// The positions that are in one life and not in the other lie in these two.
static std::array<Life, 2> differences(Life a, Life b) {
  if (a.first > a.last || b.first > b.last)
    return {a, b};
  return {Life{std::min(a.first, b.first), std::max(a.first, b.first) - 1},
          Life{std::min(a.last, b.last) + 1, std::max(a.last, b.last)}};
}

void Editor::moveLoad(int tensor, Life from, Life to) {
  int64_t bytes = graph.bytesOf(tensor);
  if (!bytes || from == to)
    return;
  for (auto [life, change] : {std::pair(from, -bytes), std::pair(to, bytes)})
    for (int i = std::max(life.first, 0); i <= life.last && i < size(); ++i)
      loads[i] += change;
}

bool Editor::keepUnlessWorse() {
  int first = size(), last = 0;
  for (auto [tensor, life] : oldLives) {
    for (Life part : differences(life, users.lifeOf(tensor))) {
      if (part.first > part.last || !graph.bytesOf(tensor))
        continue;
      first = std::min(first, std::max(part.first, 0));
      last = std::max(last, std::min(part.last, size() - 1));
    }
  }
  auto highest = [&] {
    int64_t load = 0;
    for (int i = first; i <= last; ++i)
      load = std::max(load, loads[i]);
    return load;
  };

  int64_t before = highest();
  for (auto [tensor, life] : oldLives)
    moveLoad(tensor, life, users.lifeOf(tensor));
  if (highest() > before) {
    for (auto [tensor, life] : oldLives)
      moveLoad(tensor, users.lifeOf(tensor), life);
    undo();
    return false;
  }
  oldNodes.clear();
  oldLives.clear();
  return true;
}

void Editor::undo() {
  for (auto &[position, node] : oldNodes)
    put(position, std::move(node));
  oldNodes.clear();
  oldLives.clear();
}

bool Editor::isGathered(int tensor) const {
  return llvm::any_of(users.readersOf(tensor), [&](int reader) {
    return llvm::any_of(graph.nodes[reader].reads, [&](const Read &read) {
      return read.tensor == tensor && read.kind == Read::Kind::Gather;
    });
  });
}

std::optional<int> Editor::soleOutputOf(int position) const {
  const Node &node = graph.nodes[position];
  if (node.outputs.size() != 1)
    return std::nullopt;
  int output = node.outputs.front().tensor;
  const Tensor &tensor = graph.tensors[output];
  if (!tensor.isTemporary() || users.writersOf(output).size() != 1 ||
      countDistinct(node.outputs.front(), node.extents) != tensor.size() ||
      isGathered(output))
    return std::nullopt;
  return output;
}
