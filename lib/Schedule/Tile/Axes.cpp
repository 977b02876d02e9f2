#include "Schedule/Tile/Axes.h"

#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Whether `walk` never carries past a multiple of `boundary`.
static bool respects(const Linear &walk, ArrayRef<int64_t> extents,
                     int64_t boundary) {
  int64_t within = walk.offset % boundary;
  for (auto [stride, extent] : llvm::zip(walk.strides, extents))
    within += stride % boundary * (extent - 1);
  return within < boundary;
}

void Axes::chooseShape(int index) {
  const Tensor &tensor = graph.tensors[index];
  SmallVector<std::pair<const Linear *, ArrayRef<int64_t>>> uses;
  for (int position : users.writersOf(index))
    for (const Use &output : graph.nodes[position].outputs)
      if (output.tensor == index)
        uses.emplace_back(&output, graph.nodes[position].extents);
  for (int position : users.readersOf(index)) {
    for (const Read &read : graph.nodes[position].reads) {
      if (read.tensor == index)
        uses.emplace_back(&read, graph.nodes[position].extents);
      if (read.tensor == index && read.kind == Read::Kind::Gather)
        rigid.set(index);
    }
  }
  auto isRespected = [&](int64_t boundary) {
    return !boundary || llvm::all_of(uses, [&](auto use) {
      return respects(*use.first, use.second, boundary);
    });
  };

  // A border is a box in the dimensions that the program gave.
  if (tensor.border) {
    if (llvm::all_of(rowMajor(tensor.shape).strides, isRespected)) {
      shapes[index] = tensor.shape;
      return;
    }
    rigid.set(index);
  }
  std::set<int64_t, std::greater<>> boundaries = {1};
  for (const Linear *walk : llvm::make_first_range(uses))
    boundaries.insert(walk->strides.begin(), walk->strides.end());
  int64_t rest = tensor.size();
  for (int64_t boundary : boundaries)
    if (boundary && boundary < rest && rest % boundary == 0 &&
        isRespected(boundary))
      shapes[index].push_back(std::exchange(rest, boundary) / boundary);
}

Axes::Axes(const Graph &graph)
    : graph(graph), users(graph), shapes(graph.tensors.size()),
      rigid(graph.tensors.size()), reaches(graph.nodes.size()) {
  for (auto [index, tensor] : llvm::enumerate(graph.tensors)) {
    if (!tensor.isGiven())
      chooseShape(index);
    else if (tensor.role == Tensor::Role::Input)
      shapes[index] = tensor.shape;
  }

  for (auto [node, all] : llvm::zip(graph.nodes, reaches)) {
    auto add = [&](const Use &use) {
      Indexing &indexing = all.emplace_back();
      indexing.dimensions.assign(node.extents.size(), none);
      if (use.tensor == none)
        return;
      const Shape &shape = shapes[use.tensor];
      // Only a use of an input can fail, and an input is never cut.
      indexing.coordinates = locate(use, node.extents, rowMajor(shape), shape)
                                 .value_or(Coordinates());
      for (auto [loop, dimension] : llvm::enumerate(indexing.dimensions)) {
        auto moves = [&](const Linear &index) { return index.strides[loop]; };
        if (llvm::count_if(indexing.coordinates, moves) == 1)
          dimension = llvm::find_if(indexing.coordinates, moves) -
                      indexing.coordinates.begin();
      }
    };
    llvm::for_each(node.reads, add);
    llvm::for_each(node.outputs, add);
  }
}
