#include "Schedule/Graph/TensorUsers.h"

using namespace berth;
using namespace berth::schedule;

TensorUsers::TensorUsers(const TensorGraph &graph)
    : graph(graph), readers(graph.tensors.size()),
      writers(graph.tensors.size()) {
  for (int position : llvm::seq<int>(graph.nodes.size()))
    add(position);
}

Interval TensorUsers::lifetimeOf(int tensor) const {
  if (size_t(tensor) >= writers.size() ||
      (writers[tensor].empty() && !graph.tensors[tensor].isExternal()))
    return {};
  Interval lifetime{-1, 0};
  if (!writers[tensor].empty())
    lifetime = {writers[tensor].front(), writers[tensor].back() + 1};
  if (!readers[tensor].empty())
    lifetime.end = std::max<int64_t>(lifetime.end, readers[tensor].back() + 1);
  if (graph.tensors[tensor].outlives)
    lifetime.end = int64_t(graph.nodes.size()) + 1;
  return lifetime;
}

bool TensorUsers::isGathered(int tensor) const {
  return llvm::any_of(readersOf(tensor), [&](int reader) {
    return llvm::any_of(graph.nodes[reader].reads, [&](const TensorRead &read) {
      return read.tensor == tensor && read.kind == TensorRead::Kind::Gather;
    });
  });
}

void TensorUsers::add(int position) {
  readers.resize(graph.tensors.size());
  writers.resize(graph.tensors.size());
  auto insert = [&](llvm::SmallVectorImpl<int> &positions) {
    int *place = llvm::lower_bound(positions, position);
    if (place == positions.end() || *place != position)
      positions.insert(place, position);
  };
  for (const TensorRead &read : graph.nodes[position].reads)
    if (read.tensor != none && (!graph.tensors[read.tensor].isExternal() ||
                                graph.tensors[read.tensor].elementBytes))
      insert(readers[read.tensor]);
  for (const TensorAccess &output : graph.nodes[position].outputs)
    insert(writers[output.tensor]);
}

void TensorUsers::remove(int position) {
  for (const TensorRead &read : graph.nodes[position].reads)
    if (read.tensor != none)
      llvm::erase(readers[read.tensor], position);
  for (const TensorAccess &output : graph.nodes[position].outputs)
    llvm::erase(writers[output.tensor], position);
}
