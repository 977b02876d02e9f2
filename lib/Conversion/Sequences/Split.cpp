// `berth.seq.split` as a loop that appends slices.

#include "Builders/StockOps.h"
#include "Conversion/Sequences/Steps.h"
#include "Conversion/Sequences/Writer.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;
using enum arith::CmpIPredicate;

void sequence::expandSplit(SplitOp split) {
  Writer writer(split);
  int64_t axis = split.getDimension();
  Writer::Values sizes = writer.sizesOf(split.getSource());
  Value whole = sizes[axis], by = split.getBy();
  bool isListed = by && isa<TensorType>(by.getType());
  Value zero = writer.index(0), one = writer.index(1), count = whole;
  if (isListed) {
    count = writer.sizesOf(by)[0];
  } else if (by) {
    writer.require(writer.compare(sgt, by, zero),
                   "a sequence is split into pieces of a size below 1");
    by = writer.greatest(by, one);
    Value rest = writer.createOrFold<arith::RemUIOp>(whole, by);
    count = writer.add(writer.createOrFold<arith::DivUIOp>(whole, by),
                       writer.leastUnsigned(rest, one));
  }

  RankedTensorType piece = split.getPieceType();
  SmallVector<int64_t> shape(split.getSource().getType().getShape());
  shape[axis] = split.getSqueeze() ? 1 : piece.getDimSize(axis);
  StringRef mismatch = "the sizes of a split do not add up to its axis";
  Value empty = EmptyOp::create(writer, split.getType());
  ValueRange last =
      writer.loop(count, {empty, zero}, [&](Value i, ValueRange carried) {
        Value left = writer.subtract(whole, carried[1]);
        sizes[axis] = by ? by : one;
        if (isListed) {
          Value size = tensor::ExtractOp::create(writer, by, i);
          if (!size.getType().isIndex())
            size =
                arith::IndexCastOp::create(writer, writer.getIndexType(), size);
          writer.require(writer.compare(ule, size, left), mismatch);
          sizes[axis] = writer.leastUnsigned(size, whole);
        } else if (ShapedType::isDynamic(shape[axis])) {
          sizes[axis] =
              writer.leastUnsigned(writer.leastUnsigned(left, whole), by);
        }
        SmallVector<OpFoldResult> offsets =
            writer.offsetsIn(split.getSource().getType(), axis, carried[1]);
        SmallVector<OpFoldResult> strides(shape.size(), writer.getIndexAttr(1));
        Value slice = tensor::ExtractSliceOp::create(
            writer, piece, split.getSource(), offsets,
            mixAsTyped(writer, shape, sizes), strides);
        Value longer =
            InsertOp::create(writer, split.getType(), slice, carried[0],
                             /*position=*/Value());
        return Writer::Values{longer, writer.add(carried[1], sizes[axis])};
      });
  if (isListed)
    writer.require(writer.compare(eq, last[1], whole), mismatch);
  split.replaceAllUsesWith(last[0]);
  split.erase();
}
