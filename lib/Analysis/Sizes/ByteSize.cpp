#include "Analysis/Sizes/ByteSize.h"

#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace berth;

static int64_t saturatingProduct(int64_t bytes, ArrayRef<int64_t> shape) {
  uint64_t total = bytes;
  for (int64_t size : shape)
    total = llvm::SaturatingMultiply<uint64_t>(total, size);
  return std::min<uint64_t>(total, maxBytes);
}

// LLVM pads a scalar or a one-dimensional vector to its alignment, which no
// target sets above the next power of two. MLIR's own default layout would
// give an i96 12 bytes, where x86-64 gives it 16.
std::optional<ElementLayout> berth::elementLayout(Type type,
                                                  const DataLayout &layout) {
  if (type.isIntOrIndexOrFloat()) {
    int64_t bytes = llvm::PowerOf2Ceil(
        std::max<uint64_t>(1, layout.getTypeSize(type).getFixedValue()));
    return ElementLayout{bytes, bytes};
  }
  if (auto complex = dyn_cast<ComplexType>(type)) {
    std::optional<ElementLayout> part =
        elementLayout(complex.getElementType(), layout);
    if (part)
      part->stride *= 2;
    return part;
  }
  // A descriptor has two pointers, an offset, sizes and strides.
  if (auto memref = dyn_cast<BaseMemRefType>(type)) {
    constexpr int64_t word = 8;
    return ElementLayout{
        word * (memref.hasRank() ? 3 + 2 * memref.getRank() : 2), word};
  }
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || vector.isScalable())
    return std::nullopt;
  std::optional<ElementLayout> lane =
      elementLayout(vector.getElementType(), layout);
  if (!lane || vector.getRank() == 0)
    return lane;
  int64_t row = llvm::PowerOf2Ceil(
      saturatingProduct(lane->stride, vector.getShape().back()));
  return ElementLayout{saturatingProduct(row, vector.getShape().drop_back()),
                       row};
}

std::optional<int64_t> berth::denseBytes(ShapedType type,
                                         const DataLayout &layout) {
  if (!type.hasStaticShape())
    return std::nullopt;
  std::optional<ElementLayout> element =
      elementLayout(type.getElementType(), layout);
  if (!element)
    return std::nullopt;
  return saturatingProduct(element->stride, type.getShape());
}

std::optional<int64_t> berth::staticBytes(Type type, const DataLayout &layout) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref ? denseBytes(memref, layout) : std::nullopt;
}
