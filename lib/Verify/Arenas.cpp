#include "Verify/Arenas.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

static int64_t clampToSigned(uint64_t value) {
  return std::min<uint64_t>(value, std::numeric_limits<int64_t>::max());
}

int64_t CheckedBuffer::end() const {
  return clampToSigned(llvm::SaturatingAdd<uint64_t>(*offset, *bytes));
}

bool CheckedBuffer::isLiveAt(PointIndex index) const {
  const auto *range = llvm::partition_point(
      trace.live, [&](Interval range) { return range.end <= index; });
  return range != trace.live.end() && range->contains(index);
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
  std::optional<uint64_t> stated;
  if (auto alloc = memref.getDefiningOp<memref::AllocOp>()) {
    stated = alloc.getAlignment();
  } else if (auto get = memref.getDefiningOp<memref::GetGlobalOp>()) {
    if (auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
            get, get.getNameAttr()))
      stated = global.getAlignment();
  } else if (marks::instance.isOn(memref)) {
    stated = marks::instance.get(memref);
  } else {
    stated = marks::alignment.get(memref);
  }
  return std::max<int64_t>(1, clampToSigned(stated.value_or(1)));
}

CheckedBuffer verify::measure(memref::ViewOp view, const OffsetProver &prover,
                              bool bounded) {
  CheckedBuffer buffer;
  buffer.value = view;
  buffer.shift = view.getByteShift();
  buffer.offset = getConstantIntValue(view.getByteShift());
  buffer.alignment = statedAlignment(view);
  auto element = measureElement(view.getType().getElementType(),
                                DataLayout::closest(view));
  if (!element)
    return buffer;
  buffer.alignment = std::max(buffer.alignment, clampToSigned(element->second));

  SymbolicSize &size = buffer.size.emplace();
  size.factor = element->first;
  for (int64_t length : view.getType().getShape())
    if (ShapedType::isStatic(length))
      size.factor = llvm::SaturatingMultiply<uint64_t>(size.factor, length);
  for (Value length : view.getSizes()) {
    SmallVector<Value, 2> bounds = prover.assertedAbove(length, view);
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

static void findSize(CheckedArena &arena, const OffsetProver &prover) {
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
    for (Value least :
         prover.assertedBelow(user->getResult(0), &user->getBlock()->back()))
      if (user->getBlock() == arena.value.getParentBlock())
        arena.size = least;
  }
  if (arena.size)
    arena.bytes = getConstantIntValue(arena.size);
}

std::vector<CheckedArena> verify::findArenas(const ControlFlow &control,
                                             const UseModel &uses) {
  OffsetProver prover;
  std::vector<CheckedArena> arenas;
  DenseMap<Value, unsigned> indices;
  auto add = [&](Value value) {
    if (!isArena(value))
      return;
    indices[value] = arenas.size();
    CheckedArena &arena = arenas.emplace_back();
    arena.value = value;
    // What `malloc` gives without being asked.
    constexpr int64_t leastAlignment = 8;
    arena.alignment =
        std::max(statedAlignment(value),
                 value.getDefiningOp<memref::AllocOp>() ? leastAlignment : 1);
    findSize(arena, prover);
  };
  llvm::for_each(control.function().getArguments(), add);
  control.function().walk<WalkOrder::PreOrder>(
      [&](Operation *op) { llvm::for_each(op->getResults(), add); });
  control.function().walk<WalkOrder::PreOrder>([&](memref::ViewOp view) {
    auto found = indices.find(view.getSource());
    if (found == indices.end())
      return;
    CheckedArena &arena = arenas[found->second];
    arena.buffers.push_back(measure(view, prover, arena.bytes.has_value()));
    arena.buffers.back().trace =
        trace(TraceSource{TraceSource::Kind::Placed, view}, control, uses);
  });
  llvm::append_range(arenas, findReusedResults(control, uses));
  return arenas;
}
