#include "Transforms/AffineStaging/StagedTile.h"

#include "Builders/AllocOps.h"
#include "Builders/MemRefTypes.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

Value staging::allocateInScratchpad(ArithWriter &out, const Policy &policy,
                                    int64_t elements, Type elementType) {
  return writeAlloc(out, out.getLoc(), policy,
                    MemRefType::get({elements}, elementType, AffineMap(),
                                    scratchpadSpace(out.getContext())));
}

StagedTile::StagedTile(ArithWriter &out, const NestArray &array,
                       const Footprint &footprint, ArrayRef<Value> values,
                       Value buffer, Value slot)
    : out(out), array(array), footprint(footprint), values(values),
      buffer(buffer),
      slotOffset(out.multiply(slot, out.index(footprint.elements))),
      held(writeBox(footprint.box)) {}

/// Whether each lower bound of `dimension` is one of its strided integers.
static bool startsInPhase(const StridedRange &dimension) {
  return llvm::all_of(dimension.range.lower, [&](const NestExpr &lower) {
    return (lower - dimension.phase).knownDivisor() % dimension.stride == 0;
  });
}

StagedTile::BoxValues StagedTile::writeBox(const StridedBox &box) const {
  BoxValues written;
  for (auto [index, dimension] : llvm::enumerate(box)) {
    Value stride = out.index(dimension.stride);
    Value first = writeBegin(out, dimension.range, values);
    Value end = writeEnd(out, dimension.range, values);
    std::optional<int64_t> span = dimension.range.exactCount();
    // The box may reach past a dynamic size.
    if (array.type.isDynamicDim(index)) {
      end = out.min(end, out.sizeOf(array.memref, index));
      span.reset();
    }
    if (!startsInPhase(dimension)) {
      // Round up to the phase. The first remainder may be negative.
      Value behind = out.remainder(
          out.subtract(writeExpr(out, dimension.phase, values), first), stride);
      first = out.add(first, out.remainder(out.add(behind, stride), stride));
      span.reset();
    }
    written.firsts.push_back(first);
    written.counts.push_back(
        span ? out.index((*span + dimension.stride - 1) / dimension.stride)
             : out.tripCount(first, end, dimension.stride));
  }
  return written;
}

/// Writes the offset in the buffer of the element at `indices` of the array.
Value StagedTile::writeOffsetOf(ValueRange indices) const {
  Value offset = out.index(0);
  for (auto [dimension, index] : llvm::enumerate(indices)) {
    if (footprint.shape[dimension] == 1)
      continue;
    Value outer = out.multiply(offset, held.counts[dimension]);
    Value distance = out.subtract(index, held.firsts[dimension]);
    Value stride = out.index(footprint.box[dimension].stride);
    offset = out.add(outer, out.divide(distance, stride));
  }
  return out.add(offset, slotOffset);
}

void StagedTile::redirect(Operation *access) const {
  OpBuilder::InsertionGuard guard(out);
  out.setInsertionPoint(access);
  auto useBuffer = [&](auto op) {
    op.getIndicesMutable().assign(writeOffsetOf(op.getIndices()));
    op.getMemrefMutable().assign(buffer);
    op.removeAlignmentAttr();
  };
  if (auto load = dyn_cast<memref::LoadOp>(access))
    useBuffer(load);
  else
    useBuffer(cast<memref::StoreOp>(access));
}

/// Writes a loop for each looped dimension of `transfer`, leaves the builder in
/// the innermost, and returns the piece of one iteration.
StagedTile::DmaPiece StagedTile::enterPieceLoops(const BoxTransfer &transfer,
                                                 const BoxValues &box) const {
  auto strideInBox = [&](unsigned dimension) {
    return out.index(transfer.box[dimension].stride);
  };
  DmaPiece piece;
  piece.indices = box.firsts;
  piece.number = out.index(0);
  piece.elements = out.index(1);
  for (unsigned dimension : transfer.rowDimensions)
    piece.elements = out.multiply(piece.elements, box.counts[dimension]);
  if (std::optional<unsigned> rows = transfer.stridedDimension) {
    piece.rowLength = piece.elements;
    piece.elements = out.multiply(piece.rowLength, box.counts[*rows]);
    Value strideInArray = out.strideOf(array.memref, *rows);
    piece.rowStride = out.multiply(strideInArray, strideInBox(*rows));
  }
  for (unsigned dimension : transfer.loopedDimensions) {
    Value zero = out.index(0), one = out.index(1);
    auto loop = scf::ForOp::create(out, zero, box.counts[dimension], one);
    out.setInsertionPointToStart(loop.getBody());
    Value index = loop.getInductionVar();
    piece.indices[dimension] = out.add(
        box.firsts[dimension], out.multiply(index, strideInBox(dimension)));
    piece.number = out.add(
        out.multiply(piece.number, out.index(footprint.shape[dimension])),
        index);
  }
  return piece;
}

void StagedTile::forEachPiece(
    TransferDirection direction, Value condition,
    function_ref<void(const DmaPiece &)> write) const {
  const std::optional<BoxTransfer> &transfer = footprint.transferIn(direction);
  if (!transfer)
    return;
  BoxValues box = writeBox(transfer->box);
  for (Value count : box.counts)
    condition = out.bitAnd(condition, out.isLess(out.index(0), count));
  if (matchPattern(condition, m_Zero()))
    return;
  OpBuilder::InsertionGuard guard(out);
  if (!matchPattern(condition, m_One()))
    out.setInsertionPointToStart(scf::IfOp::create(out, condition).thenBlock());
  write(enterPieceLoops(*transfer, box));
}

void StagedTile::writeStart(TransferDirection direction, const DmaPiece &piece,
                            Value tags, Value tag) const {
  Value offset = writeOffsetOf(piece.indices);
  if (direction == TransferDirection::Fetch)
    memref::DmaStartOp::create(out, array.memref, piece.indices, buffer, offset,
                               piece.elements, tags, tag, piece.rowStride,
                               piece.rowLength);
  else
    memref::DmaStartOp::create(out, buffer, offset, array.memref, piece.indices,
                               piece.elements, tags, tag, piece.rowStride,
                               piece.rowLength);
}

void StagedTile::writeBlockingTransfer(TransferDirection direction,
                                       const Policy &policy) const {
  forEachPiece(direction, out.boolean(true), [&](const DmaPiece &piece) {
    Value tags = allocateInScratchpad(out, policy, 1, out.getI32Type());
    Value tag = out.index(0);
    writeStart(direction, piece, tags, tag);
    memref::DmaWaitOp::create(out, tags, tag, piece.elements);
  });
}

void StagedTile::writeTransferStep(TransferStep step,
                                   TransferDirection direction, Value condition,
                                   Value tags, int64_t firstTag) const {
  forEachPiece(direction, condition, [&](const DmaPiece &piece) {
    Value tag = out.add(piece.number, out.index(firstTag));
    if (step == TransferStep::Start)
      writeStart(direction, piece, tags, tag);
    else
      memref::DmaWaitOp::create(out, tags, tag, piece.elements);
  });
}
