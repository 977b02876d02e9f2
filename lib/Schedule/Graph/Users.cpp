#include "Schedule/Graph/Users.h"

using namespace berth::schedule;

Users::Users(const Graph &graph)
    : graph(graph), readers(graph.tensors.size()),
      writers(graph.tensors.size()) {
  for (int position : llvm::seq<int>(graph.nodes.size()))
    add(position);
}

Life Users::lifeOf(int tensor) const {
  if (size_t(tensor) >= writers.size() ||
      (writers[tensor].empty() && !graph.tensors[tensor].isGiven()))
    return {};
  Life life{-1, -1};
  if (!writers[tensor].empty())
    life = {writers[tensor].front(), writers[tensor].back()};
  if (!readers[tensor].empty())
    life.last = std::max(life.last, readers[tensor].back());
  if (graph.tensors[tensor].outlives)
    life.last = int(graph.nodes.size());
  return life;
}

void Users::add(int position) {
  readers.resize(graph.tensors.size());
  writers.resize(graph.tensors.size());
  auto insert = [&](llvm::SmallVectorImpl<int> &positions) {
    int *place = llvm::lower_bound(positions, position);
    if (place == positions.end() || *place != position)
      positions.insert(place, position);
  };
  for (const Read &read : graph.nodes[position].reads)
    if (read.tensor != none && (!graph.tensors[read.tensor].isGiven() ||
                                graph.tensors[read.tensor].elementBytes))
      insert(readers[read.tensor]);
  for (const Use &output : graph.nodes[position].outputs)
    insert(writers[output.tensor]);
}

void Users::remove(int position) {
  for (const Read &read : graph.nodes[position].reads)
    if (read.tensor != none)
      llvm::erase(readers[read.tensor], position);
  for (const Use &output : graph.nodes[position].outputs)
    llvm::erase(writers[output.tensor], position);
}
