#include "Dialect/KnownContents.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

/// The longest chain of ops that is followed, so that asking at each stays
/// linear.
constexpr int maxSteps = 512;

static std::optional<int64_t> numberOfPieces(SplitOp split) {
  int64_t size = split.getSource().getType().getDimSize(split.getDimension());
  std::optional<int64_t> piece = 1;
  if (Value by = split.getBy()) {
    if (auto sizes = dyn_cast<RankedTensorType>(by.getType()))
      return sizes.hasStaticShape() ? std::optional(sizes.getDimSize(0))
                                    : std::nullopt;
    piece = getConstantIntValue(by);
  }
  if (!piece || *piece <= 0 || ShapedType::isDynamic(size))
    return std::nullopt;
  return llvm::divideCeilSigned(size, *piece);
}

std::optional<int64_t> berth::knownLength(Value container) {
  int64_t added = 0;
  for (int step = 0; step < maxSteps; ++step) {
    Operation *op = container.getDefiningOp();
    if (!op)
      break;
    if (isa<InsertOp, EraseOp>(op)) {
      added += isa<InsertOp>(op) ? 1 : -1;
      container = ContainerPosition::namedBy(op)->container;
      continue;
    }
    std::optional<int64_t> first =
        TypeSwitch<Operation *, std::optional<int64_t>>(op)
            .Case([](EmptyOp) { return 0; })
            .Case([](ConstructOp op) { return op.getElements().size(); })
            .Case(
                [](SlotsOp op) { return getConstantIntValue(op.getLength()); })
            .Case(numberOfPieces)
            .Default(std::nullopt);
    int64_t length = 0;
    if (first && !llvm::AddOverflow(*first, added, length) && length >= 0)
      return length;
    break;
  }
  return std::nullopt;
}

std::optional<ContainerPosition> ContainerPosition::namedBy(Operation *op) {
  return TypeSwitch<Operation *, std::optional<ContainerPosition>>(op)
      .Case<InsertOp, EraseOp, AtOp, StoreOp, UnsetOp>([&](auto named) {
        return ContainerPosition{named.getSeq(), named.getPosition(),
                                 isa<InsertOp>(op)};
      })
      .Default(std::nullopt);
}

std::optional<int64_t> ContainerPosition::constant() const {
  if (value)
    return getConstantIntValue(value);
  return mayBeLength ? std::nullopt : std::optional<int64_t>(-1);
}

std::optional<int64_t>
ContainerPosition::fromFirst(std::optional<int64_t> length) const {
  if (!value && mayBeLength)
    return length;
  std::optional<int64_t> position = constant();
  if (!position || *position >= 0)
    return position;
  return length ? std::optional(*position + *length) : std::nullopt;
}

Value berth::knownElement(Value seq, int64_t position) {
  if (!isa<SeqType>(seq.getType()))
    return {};
  std::optional<int64_t> length = knownLength(seq);
  if (length && position < 0)
    position += *length;
  if (length && (position < 0 || position >= *length))
    return {};
  for (int step = 0; step < maxSteps; ++step) {
    Operation *op = seq.getDefiningOp();
    if (auto construct = dyn_cast_if_present<ConstructOp>(op))
      return length && size_t(position) < construct.getElements().size()
                 ? construct.getElements()[position]
                 : Value();
    if (!isa_and_nonnull<InsertOp, EraseOp>(op))
      break;
    auto insert = dyn_cast<InsertOp>(op);
    ContainerPosition changed = *ContainerPosition::namedBy(op);
    seq = changed.container;
    if (!length) {
      // Only the elements that were appended last are sure to be there.
      if (!insert || changed.value || position >= 0)
        break;
      if (++position == 0)
        return insert.getElement();
      continue;
    }
    *length += insert ? -1 : 1;
    std::optional<int64_t> place = changed.fromFirst(length);
    if (!place || !changed.isInRange(*place, *length))
      break;
    if (insert && position == *place)
      return insert.getElement();
    if (position >= *place)
      position += insert ? -1 : 1;
  }
  return {};
}
