#include "Transforms/AffineStaging/Indices.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace berth::staging;

constexpr unsigned maxDepth = 64;
constexpr size_t maxOperands = 8;

Variable FormReader::variableOf(Value value) {
  auto [entry, isNew] = forms.try_emplace(value, Form::of(variables.size()));
  if (isNew)
    variables.push_back(value);
  return entry->second.terms().front().first;
}

std::optional<Form> FormReader::readOperands(Value value, unsigned depth) {
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return *constant;
  Operation *op = value.getDefiningOp();
  if (!isa_and_nonnull<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op) ||
      depth > maxDepth)
    return std::nullopt;
  Form left = read(op->getOperand(0), depth + 1);
  Form right = read(op->getOperand(1), depth + 1);
  if (!isa<arith::MulIOp>(op))
    return left.plus(right, isa<arith::AddIOp>(op) ? 1 : -1);
  if (left.asConstant())
    std::swap(left, right);
  if (std::optional<int64_t> factor = right.asConstant())
    return left * *factor;
  return std::nullopt;
}

Form FormReader::read(Value value, unsigned depth) {
  if (auto found = forms.find(value); found != forms.end())
    return found->second;
  std::optional<Form> form = readOperands(value, depth);
  if (!form || !form->isKnown())
    return Form::of(variableOf(value));
  return forms[value] = *form;
}

/// The operands of a tree of `Op`s.
template <typename Op>
static SmallVector<Value> leavesOf(Value root) {
  SmallVector<Value> leaves{root};
  for (size_t i = 0; i < leaves.size() && leaves.size() < maxOperands;) {
    if (auto op = leaves[i].getDefiningOp<Op>()) {
      leaves[i] = op.getLhs();
      leaves.push_back(op.getRhs());
    } else {
      ++i;
    }
  }
  return leaves;
}

Bounds FormReader::rangeOf(scf::ForOp loop) {
  Bounds range;
  for (Value low : leavesOf<arith::MaxSIOp>(loop.getLowerBound()))
    range.lows.push_back(read(low));
  for (Value end : leavesOf<arith::MinSIOp>(loop.getUpperBound()))
    range.highs.push_back(read(end) - 1);
  return range;
}

Value IndexWriter::steps(Value first, Value end, int64_t step) {
  return divide(add(subtract(end, first), index(step - 1)), index(step));
}

Value IndexWriter::sizeOf(Value memref, unsigned dimension) {
  return createOrFold<memref::DimOp>(memref, index(dimension));
}

Value IndexWriter::strideOf(Value memref, unsigned dimension) {
  auto type = cast<MemRefType>(memref.getType());
  int64_t stride = type.getStridesAndOffset().first[dimension];
  if (ShapedType::isStatic(stride))
    return index(stride);
  if (!type.getLayout().isIdentity())
    return memref::ExtractStridedMetadataOp::create(*this, memref)
        .getStrides()[dimension];
  return multiply(sizeOf(memref, dimension + 1),
                  strideOf(memref, dimension + 1));
}

Value IndexWriter::write(const Form &form, ArrayRef<Value> values) {
  Value sum = index(0);
  for (auto [variable, factor] : form.terms())
    sum = add(sum, multiply(values[variable], index(factor)));
  return add(sum, index(form.constant()));
}

Value IndexWriter::greatestOf(ArrayRef<Form> forms, ArrayRef<Value> values) {
  Value all = write(forms.front(), values);
  for (const Form &form : forms.drop_front())
    all = greatest(all, write(form, values));
  return all;
}

Value IndexWriter::leastOf(ArrayRef<Form> forms, ArrayRef<Value> values) {
  Value all = write(forms.front(), values);
  for (const Form &form : forms.drop_front())
    all = least(all, write(form, values));
  return all;
}
