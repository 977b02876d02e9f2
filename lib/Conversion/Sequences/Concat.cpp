#include "Conversion/Sequences/Concat.h"

#include "Builders/AllocOps.h"
#include "Builders/CopyOps.h"
#include "Builders/ViewOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;
using enum arith::CmpIPredicate;

ConcatBuffer::ConcatBuffer(ContainerWriter &writer, ConcatOp concat,
                           ValueRange sizes, Value total, const Policy &policy)
    : axis(concat.getDimension()), stacks(concat.getStack()) {
  auto type = cast<MemRefType>(concat.getType());
  SmallVector<Value> all(sizes);
  if (stacks)
    all.insert(all.begin() + axis, total);
  all[axis] = total;
  writer.requireShape(all, type.getShape(),
                      "a concatenation does not have the size of its type");
  buffer = writeAlloc(writer, writer.getLoc(), policy, type,
                      dynamicSizesOf(type, all));
}

Value ConcatBuffer::partAt(ContainerWriter &writer, Value offset,
                           ArrayRef<int64_t> shape, ValueRange sizes) {
  auto type = cast<MemRefType>(buffer.getType());
  SmallVector<OpFoldResult> extents = mixAsTyped(writer, shape, sizes);
  if (stacks)
    extents.insert(extents.begin() + axis, writer.getIndexAttr(1));
  SmallVector<OpFoldResult> offsets = writer.sliceOffsets(type, axis, offset);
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

static MemRefType elementTypeIn(ConcatOp concat) {
  return MemRefType::get(concat.getElementShape(),
                         scalarTypeOf(concat.getSeq().getType()));
}

static Value readElement(ContainerWriter &writer, ConcatOp concat,
                         Value position) {
  return AtOp::create(writer, elementTypeIn(concat), concat.getSeq(), position);
}

/// Replaces the dynamic ones of `sizes` by those of the first element, unless
/// `length` is 0.
static void takeSizesFromFirst(ContainerWriter &writer, ConcatOp concat,
                               Value length, MutableArrayRef<Value> sizes) {
  Value zero = writer.index(0);
  auto branch = scf::IfOp::create(writer, ValueRange(sizes).getTypes(),
                                  writer.compare(ne, length, zero),
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(writer);
  writer.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(writer, ValueRange(sizes));
  writer.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(writer,
                       writer.sizesOf(readElement(writer, concat, zero)));
  for (auto [i, size] : llvm::enumerate(sizes))
    if (elementTypeIn(concat).isDynamicDim(i))
      size = branch.getResult(i);
}

/// The sum of the sizes of all elements on the axis.
static Value sumSizesOnAxis(ContainerWriter &writer, ConcatOp concat,
                            Value length) {
  Value zero = writer.index(0);
  ValueRange results =
      writer.forLoop(length, {zero, zero}, [&](Value i, ValueRange carried) {
        Value element = readElement(writer, concat, i);
        Value size = writer.sizesOf(element)[concat.getDimension()];
        return SmallVector<Value>{
            writer.add(carried[0], size),
            arith::MaxUIOp::create(writer, carried[1], size)};
      });
  Value sum = results[0], largest = results[1];
  // A sum that a loop carries has no value bounds, but this product has.
  return writer.minUnsigned(sum, writer.multiply(length, largest));
}

void sequence::expandConcat(ConcatOp concat, const Policy &policy) {
  ContainerWriter writer(concat);
  int64_t axis = concat.getDimension();
  bool stacks = concat.getStack();
  MemRefType type = elementTypeIn(concat);
  Value length =
      LengthOp::create(writer, writer.getIndexType(), concat.getSeq());
  Value zero = writer.index(0);

  SmallVector<Value> sizes;
  for (int64_t size : type.getShape())
    sizes.push_back(ShapedType::isDynamic(size) ? zero : writer.index(size));
  bool variesOnAxis = !stacks && type.isDynamicDim(axis);
  if (type.getNumDynamicDims() > (variesOnAxis ? 1 : 0))
    takeSizesFromFirst(writer, concat, length, sizes);
  Value total = length;
  if (variesOnAxis)
    total = sumSizesOnAxis(writer, concat, length);
  else if (!stacks)
    total = writer.multiply(length, sizes[axis]);

  ConcatBuffer result(writer, concat, sizes, total, policy);
  writer.forLoop(length, zero, [&](Value i, ValueRange offset) {
    Value element = readElement(writer, concat, i);
    SmallVector<Value> own = writer.sizesOf(element);
    for (auto [dim, size] : llvm::enumerate(own))
      if (type.isDynamicDim(dim) && (stacks || int64_t(dim) != axis))
        writer.require(writer.compare(eq, size, sizes[dim]),
                       "the elements of a concatenation differ in shape");
    writeCopy(writer, writer.getLoc(), policy, element,
              result.partAt(writer, offset[0], type.getShape(), own));
    return SmallVector<Value>{
        writer.add(offset[0], stacks ? writer.index(1) : own[axis])};
  });
  concat.replaceAllUsesWith(result.value());
  concat.erase();
}
