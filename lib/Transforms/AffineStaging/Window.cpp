#include "Transforms/AffineStaging/Window.h"

#include "Builders/StockOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

Value staging::allocateInScratchpad(IndexWriter &out, const Policy &policy,
                                    int64_t elements, Type type) {
  return writeAlloc(out, out.getLoc(), policy,
                    MemRefType::get({elements}, type, AffineMap(),
                                    scratchpadSpace(out.getContext())));
}

Window::Window(IndexWriter &out, const Array &array, const Footprint &footprint,
               ArrayRef<Value> values, Value buffer, Value slot)
    : out(out), array(array), footprint(footprint), values(values),
      buffer(buffer), base(out.multiply(slot, out.index(footprint.elements))),
      room(locate(footprint.room)) {}

Window::Place Window::locate(const Box &box) const {
  Place place;
  for (auto [dimension, side] : llvm::enumerate(box)) {
    Value stride = out.index(side.stride);
    Value first = out.greatestOf(side.range.lows, values);
    Value end = out.add(out.leastOf(side.range.highs, values), out.index(1));
    bool isCut = array.type.isDynamicDim(dimension);
    if (isCut)
      end = out.least(end, out.sizeOf(array.memref, dimension));
    if (llvm::any_of(side.range.lows, [&, &side = side](const Form &low) {
          return (low - side.phase).divisor() % side.stride;
        })) {
      Value behind = out.remainder(
          out.subtract(out.write(side.phase, values), first), stride);
      first = out.add(first, out.remainder(out.add(behind, stride), stride));
      isCut = true;
    }
    std::optional<int64_t> span = side.range.exactCount();
    place.firsts.push_back(first);
    place.counts.push_back(
        span && !isCut ? out.index((*span + side.stride - 1) / side.stride)
                       : out.steps(first, end, side.stride));
  }
  return place;
}

Value Window::offsetOf(ValueRange indices) const {
  Value offset = out.index(0);
  for (auto [dimension, index] : llvm::enumerate(indices))
    if (footprint.counts[dimension] > 1)
      offset = out.add(out.multiply(offset, room.counts[dimension]),
                       out.divide(out.subtract(index, room.firsts[dimension]),
                                  out.index(footprint.room[dimension].stride)));
  return out.add(offset, base);
}

void Window::redirect(Operation *access) const {
  OpBuilder::InsertionGuard guard(out);
  out.setInsertionPoint(access);
  auto change = [&](auto op) {
    op.getIndicesMutable().assign(offsetOf(op.getIndices()));
    op.getMemrefMutable().assign(buffer);
    op.removeAlignmentAttr();
  };
  if (auto load = dyn_cast<memref::LoadOp>(access))
    change(load);
  else
    change(cast<memref::StoreOp>(access));
}

void Window::forEachPiece(Direction direction, Value condition,
                          function_ref<void(const Piece &)> write) const {
  const std::optional<Transfer> &transfer =
      direction == Direction::Fetch ? footprint.fetch : footprint.writeBack;
  if (!transfer)
    return;
  Place place = locate(transfer->box);
  for (Value count : place.counts)
    condition = out.both(condition, out.isLess(out.index(0), count));
  if (matchPattern(condition, m_Zero()))
    return;
  OpBuilder::InsertionGuard guard(out);
  if (!matchPattern(condition, m_One()))
    out.setInsertionPointToStart(scf::IfOp::create(out, condition).thenBlock());

  Piece piece;
  piece.indices = place.firsts;
  piece.number = out.index(0);
  piece.elements = out.index(1);
  for (unsigned dimension : transfer->along)
    piece.elements = out.multiply(piece.elements, place.counts[dimension]);
  auto strideOf = [&](unsigned dimension) {
    return out.index(transfer->box[dimension].stride);
  };
  if (std::optional<unsigned> across = transfer->across) {
    piece.length = piece.elements;
    piece.elements = out.multiply(piece.length, place.counts[*across]);
    piece.stride =
        out.multiply(out.strideOf(array.memref, *across), strideOf(*across));
  }
  for (unsigned dimension : transfer->looped) {
    auto loop = scf::ForOp::create(out, out.index(0), place.counts[dimension],
                                   out.index(1));
    out.setInsertionPointToStart(loop.getBody());
    Value index = loop.getInductionVar();
    piece.indices[dimension] = out.add(
        place.firsts[dimension], out.multiply(index, strideOf(dimension)));
    piece.number = out.add(
        out.multiply(piece.number, out.index(footprint.counts[dimension])),
        index);
  }
  write(piece);
}

void Window::startPiece(Direction direction, const Piece &piece, Value tags,
                        Value tag) const {
  std::pair from(array.memref, piece.indices);
  std::pair to(buffer, SmallVector<Value>{offsetOf(piece.indices)});
  if (direction == Direction::WriteBack)
    std::swap(from, to);
  memref::DmaStartOp::create(out, from.first, from.second, to.first, to.second,
                             piece.elements, tags, tag, piece.stride,
                             piece.length);
}

void Window::move(Direction direction, Value condition,
                  const Policy &policy) const {
  forEachPiece(direction, condition, [&](const Piece &piece) {
    Value tags = allocateInScratchpad(out, policy, 1, out.getI32Type());
    Value tag = out.index(0);
    startPiece(direction, piece, tags, tag);
    memref::DmaWaitOp::create(out, tags, tag, piece.elements);
  });
}

void Window::start(Direction direction, Value condition, Value tags,
                   int64_t firstTag) const {
  forEachPiece(direction, condition, [&](const Piece &piece) {
    startPiece(direction, piece, tags,
               out.add(piece.number, out.index(firstTag)));
  });
}

void Window::wait(Direction direction, Value condition, Value tags,
                  int64_t firstTag) const {
  forEachPiece(direction, condition, [&](const Piece &piece) {
    memref::DmaWaitOp::create(
        out, tags, out.add(piece.number, out.index(firstTag)), piece.elements);
  });
}
