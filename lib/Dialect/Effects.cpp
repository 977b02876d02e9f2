// An op that may stop the program writes to a resource of its own, so it is
// neither erased when its result is unused nor moved out of a branch.

#include "Dialect/KnownContents.h"

using namespace mlir;
using namespace berth;

namespace {
struct StopResource : SideEffects::Resource::Base<StopResource> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StopResource)
  StringRef getName() final { return "berth.stop"; }
};

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;
} // namespace

static bool isSureToBeInRange(Operation *op) {
  std::optional<ContainerPosition> position = ContainerPosition::namedBy(op);
  if (!position || (position->mayBeLength && !position->value))
    return true;
  std::optional<int64_t> length = knownLength(position->container);
  std::optional<int64_t> place = position->fromFirst(length);
  return length && place && position->isInRange(*place, *length);
}

static void describe(Operation *op, bool isSureToWork, Effects &effects) {
  if (!isSureToWork || !isSureToBeInRange(op))
    effects.emplace_back(MemoryEffects::Write::get(), StopResource::get());
  for (OpOperand &operand : op->getOpOperands()) {
    Type type = operand.get().getType();
    if (isa<SlotsType>(type) && isa<StoreOp, UnsetOp>(op))
      effects.emplace_back(MemoryEffects::Write::get(), &operand);
    else if (isa<SlotsType, MemRefType>(type))
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
  }
  for (OpResult result : op->getResults())
    if (isa<SlotsType, MemRefType>(result.getType()))
      effects.emplace_back(MemoryEffects::Allocate::get(), result);
}

static bool fits(Type element, Type container) {
  return isSureToFit(cast<ShapedType>(element), elementTypeOf(container));
}

void ConstructOp::getEffects(Effects &effects) {
  describe(*this,
           llvm::all_of(getOperandTypes(),
                        [&](Type type) { return fits(type, getType()); }),
           effects);
}

void InsertOp::getEffects(Effects &effects) {
  describe(*this, fits(getElement().getType(), getType()), effects);
}

void StoreOp::getEffects(Effects &effects) {
  describe(*this, fits(getElement().getType(), getSeq().getType()), effects);
}

void AtOp::getEffects(Effects &effects) {
  Type container = getSeq().getType();
  describe(*this,
           isa<SeqType>(container) && isSureToFit(elementTypeOf(container),
                                                  cast<ShapedType>(getType())),
           effects);
}

void ConcatOp::getEffects(Effects &effects) {
  Type container = getSeq().getType();
  describe(*this,
           isa<SeqType>(container) &&
               elementTypeOf(container).hasStaticShape() &&
               cast<ShapedType>(getType()).isDynamicDim(getDimension()),
           effects);
}

void SplitOp::getEffects(Effects &effects) {
  describe(*this, !getBy() && fits(getPieceType(), getType()), effects);
}

void SlotsOp::getEffects(Effects &effects) {
  describe(*this, knownLength(getResult()).has_value(), effects);
}

void EraseOp::getEffects(Effects &effects) { describe(*this, true, effects); }

void UnsetOp::getEffects(Effects &effects) { describe(*this, true, effects); }
