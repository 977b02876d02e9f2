#include "Transforms/Boundary/StaticOffsets.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Views.h"
#include "berth/Policy.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

/// The offset of an element from the aligned pointer of `memref`, if that is
/// constant. Missing indices are 0.
static std::optional<int64_t> offsetOfElement(Value memref,
                                              ValueRange indices = {}) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (!type || !type.isStrided())
    return std::nullopt;
  std::optional<ElementLayout> element = elementLayout(
      type.getElementType(),
      DataLayout::closest(memref.getParentRegion()->getParentOp()));
  auto [strides, offset] = type.getStridesAndOffset();
  if (!element || ShapedType::isDynamic(offset))
    return std::nullopt;
  // Only its low bits matter, so the sum may wrap.
  uint64_t total = offset;
  for (auto [index, stride] : llvm::zip(indices, strides)) {
    std::optional<int64_t> number = getConstantIntValue(index);
    if (!number || (*number && ShapedType::isDynamic(stride)))
      return std::nullopt;
    total += uint64_t(*number) * stride;
  }
  return total * element->stride % Policy::maxAlignment;
}

/// Whether `op` keeps the aligned pointer, and may give it another offset.
static bool mayChangeOffset(Operation *op) {
  std::optional<ViewInfo> view = describeView(op);
  return (view && view->isPlain && !view->coversSource) ||
         isa_and_nonnull<memref::ExtractStridedMetadataOp>(op);
}

std::optional<int64_t> berth::distanceOfFirstElements(Value from, Value to) {
  Operation *op = to.getDefiningOp();
  if (auto view = dyn_cast_if_present<memref::ViewOp>(op))
    return getConstantIntValue(view.getByteShift());
  if (isa_and_nonnull<CallOpInterface>(op))
    return std::nullopt;
  if (!mayChangeOffset(op))
    return 0;
  std::optional<int64_t> before = offsetOfElement(from);
  std::optional<int64_t> after = offsetOfElement(to);
  if (!before || !after)
    return std::nullopt;
  return *after - *before;
}

std::optional<int64_t> berth::offsetOfAccess(Operation *op, Value memref) {
  return TypeSwitch<Operation *, std::optional<int64_t>>(op)
      .Case<memref::LoadOp, memref::StoreOp, vector::LoadOp, vector::StoreOp,
            vector::MaskedLoadOp, vector::MaskedStoreOp, vector::ExpandLoadOp,
            vector::CompressStoreOp>(
          [&](auto access) -> std::optional<int64_t> {
            std::optional<int64_t> offset =
                offsetOfElement(memref, access.getIndices());
            if (!offset)
              return std::nullopt;
            return *offset - *offsetOfElement(memref);
          })
      .Case([](memref::AssumeAlignmentOp) { return 0; })
      .Default(std::optional<int64_t>());
}
