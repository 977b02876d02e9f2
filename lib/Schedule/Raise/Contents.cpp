#include "Schedule/Raise/Contents.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Walks `box` in a buffer that holds `frame`.
static Linear walkOf(const Box &box, const Box &frame) {
  Linear walk = rowMajor(frame.size);
  for (size_t i = 0; i < box.size.size(); ++i) {
    walk.offset += walk.strides[i] * (box.begin[i] - frame.begin[i]);
    walk.strides[i] *= box.size[i] > 1;
  }
  return walk;
}

/// Where `walk` is in a tensor that holds just `box` of a buffer of `shape`.
static std::optional<Linear> relativeTo(const Box &box, ArrayRef<int64_t> shape,
                                        const Linear &walk,
                                        ArrayRef<int64_t> extents) {
  Linear key = walkOf(box, {Shape(shape.size()), Shape(shape)});
  Linear dense = rowMajor(box.size);
  Shape sizes = box.size;
  joinLoops(sizes, {&key, &dense});
  std::optional<Coordinates> coordinates = locate(walk, extents, key, sizes);
  if (!coordinates)
    return std::nullopt;
  return compose(dense, *coordinates, extents.size());
}

std::optional<Box> Contents::boxOf(const Linear &walk,
                                   ArrayRef<int64_t> extents,
                                   ArrayRef<int64_t> shape) {
  Box box{Shape(shape.size()), Shape(shape.size())};
  int64_t first = walk.offset, last = walk.last(extents);
  for (size_t i = shape.size(); i--; first /= shape[i], last /= shape[i]) {
    box.begin[i] = first % shape[i];
    box.size[i] = last % shape[i] - box.begin[i] + 1;
    if (box.size[i] < 1)
      return std::nullopt;
  }
  if (countDistinct(walk, extents) != product(box.size) ||
      !relativeTo(box, shape, walk, extents))
    return std::nullopt;
  return box;
}

/// What is left of `box` without `hole`, as disjoint boxes.
static SmallVector<Box, 1> subtract(Box box, const Box &hole) {
  auto endOf = [](const Box &of, size_t i) { return of.begin[i] + of.size[i]; };
  for (size_t i = 0; i < box.size.size(); ++i)
    if (endOf(box, i) <= hole.begin[i] || endOf(hole, i) <= box.begin[i])
      return {box};
  SmallVector<Box, 1> rest;
  for (size_t i = 0; i < box.size.size(); ++i) {
    if (int64_t before = hole.begin[i] - box.begin[i]; before > 0) {
      rest.emplace_back(box).size[i] = before;
      box.begin[i] += before;
      box.size[i] -= before;
    }
    if (int64_t after = endOf(box, i) - endOf(hole, i); after > 0) {
      rest.emplace_back(box).size[i] = after;
      rest.back().begin[i] = endOf(hole, i);
      box.size[i] -= after;
    }
  }
  return rest;
}

std::optional<Use> Contents::within(const Piece &piece, const Linear &walk,
                                    ArrayRef<int64_t> extents) const {
  if (piece.box == all())
    return Use{walk, piece.tensor};
  std::optional<Linear> inside =
      piece.box == piece.written
          ? relativeTo(piece.box, model.shape, walk, extents)
          : std::nullopt;
  return inside ? std::optional(Use{*inside, piece.tensor}) : std::nullopt;
}

Use Contents::write(const Node &node, const Linear &walk) {
  std::optional<Box> found = boxOf(walk, node.extents, model.shape);
  if (!found) {
    Tensor tensor = model;
    tensor.border = {pieces.front().fill, std::nullopt};
    tensor.location = node.origin->getLoc();
    pieces = {{all(), all(), graph.add(std::move(tensor)), none, node.origin}};
    return {walk, pieces.front().tensor};
  }
  const Box &box = *found;
  SmallVector<Piece, 1> kept;
  for (const Piece &piece : pieces)
    for (Box &rest : subtract(piece.box, box))
      kept.emplace_back(piece).box = std::move(rest);
  pieces = std::move(kept);

  Tensor tensor = model;
  tensor.shape = box.size;
  tensor.location = node.origin->getLoc();
  int source = node.isCopy() ? node.reads.front().tensor : none;
  bool fills =
      source != none && graph.tensors[source].role == Tensor::Role::Scalar;
  pieces.push_back({box, box, graph.add(std::move(tensor)),
                    fills ? source : none, node.origin});
  return *within(pieces.back(), walk, node.extents);
}

Use Contents::read(const Linear &walk, ArrayRef<int64_t> extents) {
  for (const Piece &piece : llvm::reverse(pieces))
    if (std::optional<Use> use = within(piece, walk, extents))
      return *use;
  return {walk, whole()};
}

/// The remains of one fill are a border, if the other pieces make up a box.
std::optional<Border> Contents::findBorder() const {
  const Piece &first = pieces.front();
  if (first.fill == none || first.written != all())
    return std::nullopt;
  Shape begin = model.shape, end(model.shape.size());
  int64_t covered = 0;
  for (const Piece &piece : pieces) {
    if (piece.tensor == first.tensor)
      continue;
    covered += product(piece.box.size);
    for (size_t i = 0; i < begin.size(); ++i) {
      begin[i] = std::min(begin[i], piece.box.begin[i]);
      end[i] = std::max(end[i], piece.box.begin[i] + piece.box.size[i]);
    }
  }
  for (auto [size, start] : llvm::zip(end, begin))
    size -= start;
  if (covered != product(end))
    return std::nullopt;
  return Border{first.fill, Box{begin, end}};
}

int Contents::whole() {
  if (pieces.front().box == all())
    return pieces.front().tensor;
  Tensor tensor = model;
  tensor.border = findBorder();
  tensor.location = pieces.back().origin->getLoc();
  int joined = graph.add(tensor);
  for (const Piece &piece : pieces)
    if (!tensor.border || piece.tensor != pieces.front().tensor)
      graph.nodes.push_back(makeCopy(
          piece.box.size, {walkOf(piece.box, piece.written), piece.tensor},
          {walkOf(piece.box, all()), joined}, piece.origin));
  pieces = {{all(), all(), joined, none, pieces.back().origin}};
  return joined;
}
