#include "Schedule/Raise/BufferContents.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Returns the map that visits `box` in a dense buffer that holds `stored`.
static AccessMap mapOverBox(const TensorBox &box, const TensorBox &stored) {
  AccessMap access = rowMajor(stored.size);
  for (size_t i = 0; i < box.size.size(); ++i) {
    access.offset += access.strides[i] * (box.begin[i] - stored.begin[i]);
    access.strides[i] *= box.size[i] > 1;
  }
  return access;
}

/// Returns `access`, which is to a buffer of `shape`, as an access to a tensor
/// that holds just `box` of that buffer.
static std::optional<AccessMap> relativeTo(const TensorBox &box,
                                           ArrayRef<int64_t> shape,
                                           const AccessMap &access,
                                           ArrayRef<int64_t> extents) {
  AccessMap key = mapOverBox(box, {Shape(shape.size()), Shape(shape)});
  AccessMap dense = rowMajor(box.size);
  Shape sizes = box.size;
  joinLoops(sizes, {&key, &dense});
  std::optional<Coordinates> coordinates = locate(access, extents, key, sizes);
  if (!coordinates)
    return std::nullopt;
  return compose(dense, *coordinates, extents.size());
}

std::optional<TensorBox> BufferContents::boxOf(const AccessMap &access,
                                               ArrayRef<int64_t> extents,
                                               ArrayRef<int64_t> shape) {
  TensorBox box{Shape(shape.size()), Shape(shape.size())};
  int64_t first = access.offset, last = access.maxValue(extents);
  for (size_t i = shape.size(); i--; first /= shape[i], last /= shape[i]) {
    box.begin[i] = first % shape[i];
    box.size[i] = last % shape[i] - box.begin[i] + 1;
    if (box.size[i] < 1)
      return std::nullopt;
  }
  if (countDistinct(access, extents) != product(box.size) ||
      !relativeTo(box, shape, access, extents))
    return std::nullopt;
  return box;
}

/// Returns what is left of `box` without `hole`, as disjoint boxes.
static SmallVector<TensorBox, 1> subtractBox(TensorBox box,
                                             const TensorBox &hole) {
  auto endOf = [](const TensorBox &of, size_t i) {
    return of.begin[i] + of.size[i];
  };
  for (size_t i = 0; i < box.size.size(); ++i)
    if (endOf(box, i) <= hole.begin[i] || endOf(hole, i) <= box.begin[i])
      return {box};
  SmallVector<TensorBox, 1> rest;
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

std::optional<TensorAccess>
BufferContents::accessWithin(const WrittenPiece &piece, const AccessMap &access,
                             ArrayRef<int64_t> extents) const {
  if (piece.box == wholeBox())
    return TensorAccess{access, piece.tensor};
  std::optional<AccessMap> inside =
      piece.box == piece.written
          ? relativeTo(piece.box, prototype.shape, access, extents)
          : std::nullopt;
  return inside ? std::optional(TensorAccess{*inside, piece.tensor})
                : std::nullopt;
}

TensorAccess BufferContents::write(const GraphNode &node,
                                   const AccessMap &access) {
  std::optional<TensorBox> found = boxOf(access, node.extents, prototype.shape);
  if (!found) {
    assert(isFilled() && "a scattered write must be into a filled buffer");
    GraphTensor tensor = prototype;
    tensor.padding = {pieces.front().fill, std::nullopt};
    tensor.location = node.sourceOp->getLoc();
    pieces = {{wholeBox(), wholeBox(), graph.add(std::move(tensor)), none,
               node.sourceOp}};
    return {access, pieces.front().tensor};
  }
  const TensorBox &box = *found;
  SmallVector<WrittenPiece, 1> kept;
  for (const WrittenPiece &piece : pieces)
    for (TensorBox &rest : subtractBox(piece.box, box))
      kept.emplace_back(piece).box = std::move(rest);
  pieces = std::move(kept);

  GraphTensor tensor = prototype;
  tensor.shape = box.size;
  tensor.location = node.sourceOp->getLoc();
  int source = node.isCopy() ? node.reads.front().tensor : none;
  bool fills =
      source != none && graph.tensors[source].role == GraphTensor::Role::Scalar;
  pieces.push_back({box, box, graph.add(std::move(tensor)),
                    fills ? source : none, node.sourceOp});
  return *accessWithin(pieces.back(), access, node.extents);
}

TensorAccess BufferContents::read(const AccessMap &access,
                                  ArrayRef<int64_t> extents) {
  for (const WrittenPiece &piece : llvm::reverse(pieces))
    if (std::optional<TensorAccess> use = accessWithin(piece, access, extents))
      return *use;
  return {access, wholeTensor()};
}

/// Returns the remains of a fill as padding, if the other pieces make up a box.
std::optional<Padding> BufferContents::findPadding() const {
  const WrittenPiece &first = pieces.front();
  if (first.fill == none || first.written != wholeBox())
    return std::nullopt;
  Shape begin = prototype.shape, end(prototype.shape.size());
  int64_t covered = 0;
  for (const WrittenPiece &piece : pieces) {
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
  return Padding{first.fill, TensorBox{begin, end}};
}

int BufferContents::wholeTensor() {
  if (pieces.front().box == wholeBox())
    return pieces.front().tensor;
  GraphTensor tensor = prototype;
  tensor.padding = findPadding();
  tensor.location = pieces.back().sourceOp->getLoc();
  int joined = graph.add(tensor);
  for (const WrittenPiece &piece : pieces)
    if (!tensor.padding || piece.tensor != pieces.front().tensor)
      graph.nodes.push_back(makeCopy(
          piece.box.size, {mapOverBox(piece.box, piece.written), piece.tensor},
          {mapOverBox(piece.box, wholeBox()), joined}, piece.sourceOp));
  pieces = {{wholeBox(), wholeBox(), joined, none, pieces.back().sourceOp}};
  return joined;
}
