#include "Conversion/Sequences/Runtime/ContainerWriter.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

SmallVector<Value> sequence::dynamicSizesOf(ShapedType type, ValueRange sizes) {
  SmallVector<Value> dynamic;
  for (auto [i, size] : llvm::enumerate(sizes))
    if (type.isDynamicDim(i))
      dynamic.push_back(size);
  return dynamic;
}

SmallVector<Value> ContainerWriter::sizesOf(Value shaped) {
  auto type = cast<ShapedType>(shaped.getType());
  Values sizes;
  for (int64_t i = 0; i < type.getRank(); ++i) {
    if (!type.isDynamicDim(i))
      sizes.push_back(index(type.getDimSize(i)));
    else if (isa<TensorType>(type))
      sizes.push_back(createOrFold<tensor::DimOp>(shaped, i));
    else
      sizes.push_back(createOrFold<memref::DimOp>(shaped, i));
  }
  return sizes;
}

SmallVector<OpFoldResult>
ContainerWriter::sliceOffsets(ShapedType whole, int64_t axis, Value offset) {
  SmallVector<OpFoldResult> offsets;
  // Workaround empty-slice: upstream refuses a static offset in a dimension of
  // size 0.
  for (int64_t size : whole.getShape())
    offsets.push_back(size ? OpFoldResult(getIndexAttr(0)) : index(0));
  offsets[axis] = offset;
  return offsets;
}

ValueRange
ContainerWriter::forLoop(Value end, ValueRange inits,
                         function_ref<Values(Value, ValueRange)> body) {
  Value zero = index(0), one = index(1);
  auto op = scf::ForOp::create(*this, zero, end, one, inits,
                               [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToEnd(op.getBody());
  Values next = body(op.getInductionVar(), op.getRegionIterArgs());
  scf::YieldOp::create(*this, next);
  return op.getResults();
}

void ContainerWriter::ifThen(Value condition, function_ref<void()> body) {
  auto branch = scf::IfOp::create(*this, condition);
  InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  body();
}

Value ContainerWriter::asIndex(Value integer) {
  return getValueOrCreateCastToIndexLike(*this, getLoc(), getIndexType(),
                                         integer);
}

Value ContainerWriter::tripCountOf(scf::ForOp loop) {
  Value first = asIndex(loop.getLowerBound());
  Value step = asIndex(loop.getStep());
  Value span = subtract(max(asIndex(loop.getUpperBound()), first), first);
  return createOrFold<arith::DivUIOp>(add(span, subtract(step, index(1))),
                                      step);
}

Value ContainerWriter::iterationNumberOf(scf::ForOp loop) {
  Value variable = asIndex(loop.getInductionVar());
  Value span = subtract(variable, asIndex(loop.getLowerBound()));
  return createOrFold<arith::DivUIOp>(span, asIndex(loop.getStep()));
}

Value ContainerWriter::inductionValueAt(scf::ForOp loop, Value iteration) {
  Value steps = getValueOrCreateCastToIndexLike(
      *this, getLoc(), loop.getInductionVar().getType(), iteration);
  return add(multiply(steps, loop.getStep()), loop.getLowerBound());
}

void ContainerWriter::require(Value condition, const Twine &problem) {
  if (matchPattern(condition, m_One()))
    return;
  std::string message = ("berth: " + problem).str();
  if (auto place = getLoc()->findInstanceOf<FileLineColLoc>())
    message += ", at line " + std::to_string(place.getLine());
  cf::AssertOp::create(*this, condition, message);
}

void ContainerWriter::requireShape(ValueRange sizes, ArrayRef<int64_t> shape,
                                   const Twine &problem) {
  for (auto [size, number] : llvm::zip(sizes, shape))
    if (ShapedType::isStatic(number))
      require(compare(Predicate::eq, size, index(number)), problem);
}
