#include "Verify/Arenas.h"

#include "Plan/Marks.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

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

/// Sets the size and the alignment that the type of the view needs in LLVM,
/// where a scalar or a row of lanes is padded to a power of two.
static void measure(PlacedBuffer &buffer, const DataLayout &layout) {
  MemRefType type = buffer.view.getType();
  if (!type.hasStaticShape())
    return;
  SmallVector<int64_t> counts(type.getShape());
  Type scalar = type.getElementType();
  uint64_t lanes = 1;
  if (auto vector = dyn_cast<VectorType>(scalar)) {
    if (vector.isScalable())
      return;
    llvm::append_range(counts, vector.getShape());
    lanes = vector.getRank() ? counts.pop_back_val() : 1;
    scalar = vector.getElementType();
  } else if (auto complex = dyn_cast<ComplexType>(scalar)) {
    counts.push_back(2);
    scalar = complex.getElementType();
  }
  if (!scalar.isIntOrIndexOrFloat())
    return;
  uint64_t bytes = llvm::PowerOf2Ceil(
      lanes * llvm::PowerOf2Ceil(layout.getTypeSize(scalar).getFixedValue()));
  buffer.alignment = std::max(buffer.alignment, clampToSigned(bytes));
  for (int64_t count : counts)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, count);
  buffer.bytes = clampToSigned(bytes);
}

std::vector<Arena> verify::findArenas(const Control &control,
                                      const Uses &uses) {
  DataLayout layout = DataLayout::closest(control.function());
  std::vector<Arena> arenas;
  DenseMap<Value, unsigned> indices;
  control.function().walk<WalkOrder::PreOrder>([&](memref::AllocOp op) {
    if (op->hasAttr(marks::arena)) {
      indices[op] = arenas.size();
      arenas.push_back({op, {}});
    }
  });
  control.function().walk<WalkOrder::PreOrder>([&](memref::ViewOp view) {
    auto arena = indices.find(view.getSource());
    if (arena == indices.end())
      return;
    PlacedBuffer &buffer = arenas[arena->second].buffers.emplace_back();
    buffer.view = view;
    buffer.offset = getConstantIntValue(view.getByteShift());
    if (auto wanted = view->getAttrOfType<IntegerAttr>(marks::alignment))
      buffer.alignment = std::max<int64_t>(
          1, clampToSigned(wanted.getValue().getLimitedValue()));
    measure(buffer, layout);
    buffer.trace = trace({Source::Kind::Placed, view}, control, uses);
  });
  return arenas;
}
