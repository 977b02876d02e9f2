// A fold never gives a memref, whose contents may have changed since, and never
// takes away a stop.

#include "Dialect/KnownContents.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace berth;

static Value ifTensorOf(Type type, Value value) {
  return value && value.getType() == type && isa<TensorType>(type) ? value
                                                                   : Value();
}

/// Returns the sequence of which `element` is all that stands at `position`.
static Value readFrom(Value element, int64_t position) {
  auto at = element.getDefiningOp<AtOp>();
  return at && isa<TensorType>(at.getType()) &&
                 isa<SeqType>(at.getSeq().getType()) &&
                 getConstantIntValue(at.getPosition()) == position
             ? at.getSeq()
             : Value();
}

/// Whether `change` goes once its user is folded past it. If it stayed, it
/// would no longer be the last use of its sequence, and would have to copy
/// that.
static bool goesToo(Operation *change) {
  return change && change->hasOneUse() && wouldOpBeTriviallyDead(change);
}

OpFoldResult ConstructOp::fold(FoldAdaptor) {
  Value seq = getElements().empty() ? Value() : readFrom(getElements()[0], 0);
  if (!seq || seq.getType() != getType() ||
      knownLength(seq) != int64_t(getElements().size()))
    return {};
  for (auto [position, element] : llvm::enumerate(getElements()))
    if (readFrom(element, position) != seq)
      return {};
  return seq;
}

OpFoldResult InsertOp::fold(FoldAdaptor) {
  if (Value position = getPosition()) {
    auto length = position.getDefiningOp<LengthOp>();
    std::optional<int64_t> constant = getConstantIntValue(position);
    if (!(length && length.getSeq() == getSeq()) &&
        !(constant && constant == knownLength(getSeq())))
      return {};
    getPositionMutable().clear();
    return getResult();
  }
  auto erase = getSeq().getDefiningOp<EraseOp>();
  if (goesToo(erase) && !erase.getPosition() &&
      readFrom(getElement(), -1) == erase.getSeq())
    return erase.getSeq();
  return {};
}

OpFoldResult EraseOp::fold(FoldAdaptor) {
  if (Value position = getPosition()) {
    std::optional<int64_t> constant = getConstantIntValue(position);
    std::optional<int64_t> length = knownLength(getSeq());
    if (constant != -1 && !(length && constant == *length - 1))
      return {};
    getPositionMutable().clear();
    return getResult();
  }
  auto insert = getSeq().getDefiningOp<InsertOp>();
  return goesToo(insert) && !insert.getPosition() ? insert.getSeq() : Value();
}

OpFoldResult AtOp::fold(FoldAdaptor) {
  std::optional<int64_t> position = getConstantIntValue(getPosition());
  if (!position)
    return {};
  return ifTensorOf(getType(), knownElement(getSeq(), *position));
}

OpFoldResult LengthOp::fold(FoldAdaptor) {
  if (std::optional<int64_t> length = knownLength(getSeq()))
    return IntegerAttr::get(getType(), *length);
  auto slots = getSeq().getDefiningOp<SlotsOp>();
  return slots ? slots.getLength() : Value();
}

OpFoldResult ConcatOp::fold(FoldAdaptor) {
  // Without a piece, the sizes that the types leave open would be 0.
  if (auto split = getSeq().getDefiningOp<SplitOp>();
      split && split.getDimension() == getDimension() &&
      split.getSqueeze() == getStack() && knownLength(getSeq()) > 0)
    return ifTensorOf(getType(), split.getSource());
  if (getStack() || knownLength(getSeq()) != 1)
    return {};
  return ifTensorOf(getType(), knownElement(getSeq(), 0));
}

OpFoldResult SplitOp::fold(FoldAdaptor) {
  auto concat = getSource().getDefiningOp<ConcatOp>();
  if (concat && concat.getStack() && getSqueeze() &&
      concat.getDimension() == getDimension() &&
      concat.getSeq().getType() == getType())
    return concat.getSeq();
  return {};
}
