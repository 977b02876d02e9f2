#include "Conversion/Sequences/Writer.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth::sequence;

Value Writer::product(ValueRange factors) {
  Value all = index(1);
  for (Value factor : factors)
    all = multiply(factor, all);
  return all;
}

Writer::Values Writer::sizesOf(Value shaped) {
  auto type = cast<ShapedType>(shaped.getType());
  Values sizes;
  for (int64_t i = 0; i < type.getRank(); ++i)
    sizes.push_back(!type.isDynamicDim(i) ? index(type.getDimSize(i))
                    : isa<TensorType>(type)
                        ? createOrFold<tensor::DimOp>(shaped, i)
                        : createOrFold<memref::DimOp>(shaped, i));
  return sizes;
}

Writer::Values Writer::dynamicOf(ShapedType type, ValueRange sizes) {
  Values dynamic;
  for (auto [i, size] : llvm::enumerate(sizes))
    if (type.isDynamicDim(i))
      dynamic.push_back(size);
  return dynamic;
}

SmallVector<OpFoldResult> Writer::offsetsIn(ShapedType whole, int64_t axis,
                                            Value offset) {
  SmallVector<OpFoldResult> offsets;
  // Workaround empty-slice: upstream refuses a static offset in a dimension of
  // size 0.
  for (int64_t size : whole.getShape())
    offsets.push_back(size ? OpFoldResult(getIndexAttr(0)) : index(0));
  offsets[axis] = offset;
  return offsets;
}

ValueRange Writer::loop(Value end, ValueRange first,
                        function_ref<Values(Value, ValueRange)> body) {
  Value zero = index(0), one = index(1);
  auto op = scf::ForOp::create(*this, zero, end, one, first,
                               [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToEnd(op.getBody());
  Values next = body(op.getInductionVar(), op.getRegionIterArgs());
  scf::YieldOp::create(*this, next);
  return op.getResults();
}

void Writer::require(Value condition, const Twine &problem) {
  if (matchPattern(condition, m_One()))
    return;
  std::string message = ("berth: " + problem).str();
  if (auto place = getLoc()->findInstanceOf<FileLineColLoc>())
    message += ", at line " + std::to_string(place.getLine());
  cf::AssertOp::create(*this, condition, message);
}

void Writer::requireShape(ValueRange sizes, ArrayRef<int64_t> shape,
                          const Twine &problem) {
  for (auto [size, number] : llvm::zip(sizes, shape))
    if (ShapedType::isStatic(number))
      require(compare(Predicate::eq, size, index(number)), problem);
}
