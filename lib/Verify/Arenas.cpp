#include "Verify/Arenas.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

static int64_t clampToSigned(uint64_t value) {
  return std::min<uint64_t>(value, std::numeric_limits<int64_t>::max());
}

int64_t PlacedBuffer::end() const {
  return clampToSigned(llvm::SaturatingAdd<uint64_t>(*offset, *bytes));
}

bool PlacedBuffer::isLiveAt(Tick tick) const {
  const auto *range = llvm::partition_point(
      trace.live, [&](TickRange range) { return range.last < tick; });
  return range != trace.live.end() && range->first <= tick;
}

std::optional<std::pair<uint64_t, uint64_t>>
verify::measureElement(Type element, const DataLayout &layout) {
  if (auto memref = dyn_cast<BaseMemRefType>(element))
    return std::pair<uint64_t, uint64_t>(
        8 * (memref.hasRank() ? 3 + 2 * memref.getRank() : 2), 8);
  SmallVector<int64_t> counts;
  uint64_t lanes = 1;
  if (auto vector = dyn_cast<VectorType>(element)) {
    if (vector.isScalable())
      return std::nullopt;
    llvm::append_range(counts, vector.getShape());
    lanes = vector.getRank() ? counts.pop_back_val() : 1;
    element = vector.getElementType();
  } else if (auto complex = dyn_cast<ComplexType>(element)) {
    counts.push_back(2);
    element = complex.getElementType();
  }
  if (!element.isIntOrIndexOrFloat())
    return std::nullopt;
  uint64_t alignment = llvm::PowerOf2Ceil(
      lanes * llvm::PowerOf2Ceil(std::max<uint64_t>(
                  1, layout.getTypeSize(element).getFixedValue())));
  uint64_t bytes = alignment;
  for (int64_t count : counts)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, count);
  return std::pair(bytes, alignment);
}

int64_t verify::statedAlignment(Value memref) {
  Attribute stated;
  Operation *op = memref.getDefiningOp();
  if (!op) {
    auto function =
        dyn_cast<FunctionOpInterface>(memref.getParentBlock()->getParentOp());
    if (function && memref.getParentBlock()->isEntryBlock())
      stated = function.getArgAttr(cast<BlockArgument>(memref).getArgNumber(),
                                   marks::alignment);
  } else if (auto alloc = dyn_cast<memref::AllocOp>(op)) {
    stated = alloc.getAlignmentAttr();
  } else if (auto get = dyn_cast<memref::GetGlobalOp>(op)) {
    if (auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
            op, get.getNameAttr()))
      stated = global.getAlignmentAttr();
  } else {
    stated = op->getAttr(marks::instance.isOn(op) ? marks::instance
                                                  : marks::alignment);
  }
  auto number = dyn_cast_if_present<IntegerAttr>(stated);
  return number ? std::max<int64_t>(
                      1, clampToSigned(number.getValue().getLimitedValue()))
                : 1;
}

PlacedBuffer verify::measure(memref::ViewOp view, const Arithmetic &arithmetic,
                             bool bounded) {
  PlacedBuffer buffer;
  buffer.value = view;
  buffer.shift = view.getByteShift();
  buffer.offset = getConstantIntValue(view.getByteShift());
  buffer.alignment = statedAlignment(view);
  auto element = measureElement(view.getType().getElementType(),
                                DataLayout::closest(view));
  if (!element)
    return buffer;
  buffer.alignment = std::max(buffer.alignment, clampToSigned(element->second));

  Size &size = buffer.size.emplace();
  size.factor = element->first;
  for (int64_t length : view.getType().getShape())
    if (ShapedType::isStatic(length))
      size.factor = llvm::SaturatingMultiply<uint64_t>(size.factor, length);
  for (Value length : view.getSizes()) {
    SmallVector<Value, 2> bounds = arithmetic.assertedAbove(length, view);
    bounds.push_back(length);
    std::optional<int64_t> least;
    for (Value bound : bounds)
      if (std::optional<int64_t> number = getConstantIntValue(bound);
          number && (bounded || bound == length || *number <= 0))
        least = std::min(least.value_or(*number), *number);
    if (least)
      size.factor = llvm::SaturatingMultiply<uint64_t>(
          size.factor, std::max<int64_t>(*least, 0));
    else
      size.dimensions.push_back(std::move(bounds));
  }
  if (size.dimensions.empty() || !size.factor)
    buffer.bytes = clampToSigned(size.factor);
  return buffer;
}

static void findSize(Arena &arena, const Arithmetic &arithmetic) {
  auto type = cast<MemRefType>(arena.value.getType());
  Operation *op = arena.value.getDefiningOp();
  if (type.hasStaticShape()) {
    arena.bytes = type.getNumElements();
    return;
  }
  if (op && op->getNumOperands() == 1)
    arena.size = op->getOperand(0);
  for (Operation *user : arena.value.getUsers()) {
    if (op || !isa<memref::DimOp>(user))
      continue;
    for (Value least : arithmetic.assertedBelow(user->getResult(0),
                                                &user->getBlock()->back()))
      if (user->getBlock() == arena.value.getParentBlock())
        arena.size = least;
  }
  if (arena.size)
    arena.bytes = getConstantIntValue(arena.size);
}

std::vector<Arena> verify::findArenas(const Control &control,
                                      const Uses &uses) {
  Arithmetic arithmetic;
  std::vector<Arena> arenas;
  DenseMap<Value, unsigned> indices;
  auto add = [&](Value value) {
    if (!isArena(value))
      return;
    indices[value] = arenas.size();
    Arena &arena = arenas.emplace_back();
    arena.value = value;
    // What `malloc` gives without being asked.
    constexpr int64_t leastAlignment = 8;
    arena.alignment =
        std::max(statedAlignment(value),
                 value.getDefiningOp<memref::AllocOp>() ? leastAlignment : 1);
    findSize(arena, arithmetic);
  };
  llvm::for_each(control.function().getArguments(), add);
  control.function().walk<WalkOrder::PreOrder>(
      [&](Operation *op) { llvm::for_each(op->getResults(), add); });
  control.function().walk<WalkOrder::PreOrder>([&](memref::ViewOp view) {
    auto found = indices.find(view.getSource());
    if (found == indices.end())
      return;
    Arena &arena = arenas[found->second];
    arena.buffers.push_back(measure(view, arithmetic, arena.bytes.has_value()));
    arena.buffers.back().trace =
        trace(Source{Source::Kind::Placed, view}, control, uses);
  });
  llvm::append_range(arenas, findHostArguments(control, uses));
  return arenas;
}
