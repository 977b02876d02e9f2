#include "Schedule/Tile/TileableDims.h"

#include "Schedule/Graph/Memory.h"

#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Returns whether the terms of `access` never carry past a multiple of
/// `boundary`, so that its quotient and its remainder are both linear.
static bool respectsBoundary(const AccessMap &access, ArrayRef<int64_t> extents,
                             int64_t boundary) {
  int64_t remainder = access.offset % boundary;
  for (auto [stride, extent] : llvm::zip(access.strides, extents))
    remainder += stride % boundary * (extent - 1);
  return remainder < boundary;
}

void TileableDims::chooseShape(int index) {
  const GraphTensor &tensor = graph.tensors[index];
  SmallVector<std::pair<const AccessMap *, ArrayRef<int64_t>>> accesses;
  for (int position : users.writersOf(index))
    for (const TensorAccess &output : graph.nodes[position].outputs)
      if (output.tensor == index)
        accesses.emplace_back(&output, graph.nodes[position].extents);
  for (int position : users.readersOf(index))
    for (const TensorRead &read : graph.nodes[position].reads)
      if (read.tensor == index)
        accesses.emplace_back(&read, graph.nodes[position].extents);
  auto isRespected = [&](int64_t boundary) {
    return !boundary || llvm::all_of(accesses, [&](auto access) {
      return respectsBoundary(*access.first, access.second, boundary);
    });
  };

  if (users.isGathered(index))
    obstacles[index] = "a reader gathers from it";
  // Padding lies around a box in the dimensions that the program gave.
  if (tensor.padding) {
    if (llvm::all_of(rowMajor(tensor.shape).strides, isRespected)) {
      shapes[index] = tensor.shape;
      return;
    }
    obstacles[index] = "it is padded, and then reshaped";
  }
  std::set<int64_t, std::greater<>> boundaries = {1};
  for (const AccessMap *access : llvm::make_first_range(accesses))
    boundaries.insert(access->strides.begin(), access->strides.end());
  int64_t rest = tensor.size();
  for (int64_t boundary : boundaries)
    if (boundary && boundary < rest && rest % boundary == 0 &&
        isRespected(boundary))
      shapes[index].push_back(std::exchange(rest, boundary) / boundary);
}

DimIndexing TileableDims::indexingOf(const GraphNode &node,
                                     const TensorAccess &access) const {
  DimIndexing indexing;
  indexing.dimensions.assign(node.extents.size(), none);
  if (access.tensor == none)
    return indexing;
  const Shape &shape = shapes[access.tensor];
  // Only a read of an input can fail, and an input is never tiled.
  indexing.coordinates = locate(access, node.extents, rowMajor(shape), shape)
                             .value_or(Coordinates());
  for (auto [loop, dimension] : llvm::enumerate(indexing.dimensions)) {
    auto moves = [&](const AccessMap &index) { return index.strides[loop]; };
    if (llvm::count_if(indexing.coordinates, moves) == 1)
      dimension = llvm::find_if(indexing.coordinates, moves) -
                  indexing.coordinates.begin();
  }
  return indexing;
}

TileableDims::TileableDims(const TensorGraph &graph)
    : graph(graph), users(graph), shapes(graph.tensors.size()),
      obstacles(graph.tensors.size()) {
  for (auto [index, tensor] : llvm::enumerate(graph.tensors)) {
    if (!tensor.isExternal())
      chooseShape(index);
    else if (tensor.role == GraphTensor::Role::Input)
      shapes[index] = tensor.shape;
  }

  for (auto [position, node] : llvm::enumerate(graph.nodes)) {
    SmallVector<int, 2> &dying = dyingOperands.emplace_back();
    if (users.writersOf(node.outputs.front().tensor).size() == 1)
      for (int tensor : inPlaceCandidates(graph, node))
        if (users.lastUseOf(tensor) == int(position))
          dying.push_back(tensor);

    auto &all = indexings.emplace_back();
    for (const TensorRead &read : node.reads)
      all.push_back(indexingOf(node, read));
    for (const TensorAccess &output : node.outputs)
      all.push_back(indexingOf(node, output));
  }
}
