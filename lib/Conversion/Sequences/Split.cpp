#include "Conversion/Sequences/Split.h"

#include "Builders/ViewOps.h"
#include "Conversion/Sequences/Runtime/ContainerWriter.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;
using enum arith::CmpIPredicate;

constexpr StringLiteral wrongSplitSizes =
    "the sizes of a split do not add up to its axis";

/// Entry `i` of the tensor `list`, checked against what is `left` of the axis.
static Value readListedSize(ContainerWriter &writer, Value list, Value i,
                            Value left) {
  Value size = tensor::ExtractOp::create(writer, list, i);
  if (!size.getType().isIndex())
    size = arith::IndexCastOp::create(writer, writer.getIndexType(), size);
  writer.require(writer.compare(ule, size, left), wrongSplitSizes);
  return size;
}

void sequence::expandSplit(SplitOp split) {
  ContainerWriter writer(split);
  int64_t axis = split.getDimension();
  SmallVector<Value> sizes = writer.sizesOf(split.getSource());
  Value total = sizes[axis], by = split.getBy();
  bool isListed = by && isa<TensorType>(by.getType());
  Value zero = writer.index(0), one = writer.index(1), count = total;
  if (isListed) {
    count = writer.sizesOf(by)[0];
  } else if (by) {
    writer.require(writer.compare(sgt, by, zero),
                   "a sequence is split into pieces of a size below 1");
    by = writer.max(by, one);
    Value rest = writer.createOrFold<arith::RemUIOp>(total, by);
    Value fullPieces = writer.createOrFold<arith::DivUIOp>(total, by);
    count = writer.add(fullPieces, writer.minUnsigned(rest, one));
  }

  RankedTensorType piece = split.getPieceType();
  SmallVector<int64_t> shape(split.getSource().getType().getShape());
  shape[axis] = split.getSqueeze() ? 1 : piece.getDimSize(axis);
  auto appendPiece = [&](Value i, ValueRange carried) {
    Value pieces = carried[0], offset = carried[1];
    Value left = writer.subtract(total, offset);
    // The minimum with `total` changes no size, but gives each a bound.
    if (isListed)
      sizes[axis] =
          writer.minUnsigned(readListedSize(writer, by, i, left), total);
    else if (ShapedType::isDynamic(shape[axis]))
      sizes[axis] = writer.minUnsigned(writer.minUnsigned(left, total), by);
    else
      sizes[axis] = by ? by : one;
    SmallVector<OpFoldResult> offsets =
        writer.sliceOffsets(split.getSource().getType(), axis, offset);
    SmallVector<OpFoldResult> strides(shape.size(), writer.getIndexAttr(1));
    Value slice = tensor::ExtractSliceOp::create(
        writer, piece, split.getSource(), offsets,
        mixAsTyped(writer, shape, sizes), strides);
    Value longer = InsertOp::create(writer, split.getType(), slice, pieces,
                                    /*position=*/Value());
    return SmallVector<Value>{longer, writer.add(offset, sizes[axis])};
  };
  Value empty = EmptyOp::create(writer, split.getType());
  ValueRange results = writer.forLoop(count, {empty, zero}, appendPiece);
  if (isListed)
    writer.require(writer.compare(eq, results[1], total), wrongSplitSizes);
  split.replaceAllUsesWith(results[0]);
  split.erase();
}
