#include "Conversion/Sequences/Concat.h"

#include "Builders/StockOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;
using enum arith::CmpIPredicate;

Joined::Joined(Writer &writer, ConcatOp concat, ValueRange sizes, Value total,
               const Policy &policy)
    : axis(concat.getDimension()), stacks(concat.getStack()) {
  auto type = cast<MemRefType>(concat.getType());
  Writer::Values all(sizes);
  if (stacks)
    all.insert(all.begin() + axis, total);
  all[axis] = total;
  writer.requireShape(all, type.getShape(),
                      "a concatenation does not have the size of its type");
  buffer = writeAlloc(writer, writer.getLoc(), policy, type,
                      Writer::dynamicOf(type, all));
}

Value Joined::partAt(Writer &writer, Value offset, ArrayRef<int64_t> shape,
                     ValueRange sizes) {
  auto type = cast<MemRefType>(buffer.getType());
  SmallVector<OpFoldResult> extents = mixAsTyped(writer, shape, sizes);
  if (stacks)
    extents.insert(extents.begin() + axis, writer.getIndexAttr(1));
  SmallVector<OpFoldResult> offsets = writer.offsetsIn(type, axis, offset);
  SmallVector<OpFoldResult> steps(type.getRank(), writer.getIndexAttr(1));
  auto [strides, start] =
      memref::SubViewOp::inferResultType(type, offsets, extents, steps)
          .getStridesAndOffset();
  if (stacks)
    strides.erase(strides.begin() + axis);
  auto part = MemRefType::get(
      shape, type.getElementType(),
      StridedLayoutAttr::get(type.getContext(), start, strides));
  return memref::SubViewOp::create(writer, part, buffer, offsets, extents,
                                   steps);
}

void sequence::expandConcat(ConcatOp concat, const Policy &policy) {
  Writer writer(concat);
  int64_t axis = concat.getDimension();
  bool stacks = concat.getStack();
  auto type = MemRefType::get(concat.getElementShape(),
                              scalarTypeOf(concat.getSeq().getType()));
  auto read = [&](Value position) -> Value {
    return AtOp::create(writer, type, concat.getSeq(), position);
  };
  Value length =
      LengthOp::create(writer, writer.getIndexType(), concat.getSeq());
  Value zero = writer.index(0);

  Writer::Values sizes;
  for (int64_t size : type.getShape())
    sizes.push_back(ShapedType::isDynamic(size) ? zero : writer.index(size));
  bool varies = !stacks && type.isDynamicDim(axis);
  if (type.getNumDynamicDims() > size_t(varies)) {
    auto branch = scf::IfOp::create(writer, ValueRange(sizes).getTypes(),
                                    writer.compare(ne, length, zero),
                                    /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(writer);
    writer.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(writer, sizes);
    writer.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(writer, writer.sizesOf(read(zero)));
    for (auto [i, size] : llvm::enumerate(sizes))
      if (type.isDynamicDim(i))
        size = branch.getResult(i);
  }

  Value total = stacks ? length : writer.multiply(length, sizes[axis]);
  if (varies) {
    ValueRange sums =
        writer.loop(length, {zero, zero}, [&](Value i, ValueRange sums) {
          Value size = writer.sizesOf(read(i))[axis];
          return Writer::Values{writer.add(sums[0], size),
                                arith::MaxUIOp::create(writer, sums[1], size)};
        });
    // Place finds no bound for a sum that a loop carries, but does for this.
    total = writer.leastUnsigned(sums[0], writer.multiply(length, sums[1]));
  }

  Joined joined(writer, concat, sizes, total, policy);
  writer.loop(length, zero, [&](Value i, ValueRange offset) {
    Value element = read(i);
    Writer::Values own = writer.sizesOf(element);
    for (auto [dimension, size] : llvm::enumerate(own))
      if (type.isDynamicDim(dimension) &&
          (stacks || int64_t(dimension) != axis))
        writer.require(writer.compare(eq, size, sizes[dimension]),
                       "the elements of a concatenation differ in shape");
    writeCopy(writer, writer.getLoc(), policy, element,
              joined.partAt(writer, offset[0], type.getShape(), own));
    return Writer::Values{
        writer.add(offset[0], stacks ? writer.index(1) : own[axis])};
  });
  concat.replaceAllUsesWith(joined.buffer);
  concat.erase();
}
