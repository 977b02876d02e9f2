#include "Conversion/Bufferize/Workarounds/Subviews.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

/// Returns the dimensions of `whole` that `part` lacks, or none if it is not
/// `whole` less dimensions of size 1. With `byStride`, strides must match too.
static std::optional<llvm::SmallBitVector>
droppedDims(MemRefType whole, MemRefType part, bool byStride) {
  SmallVector<int64_t> wholeStrides = whole.getStridesAndOffset().first;
  SmallVector<int64_t> partStrides = part.getStridesAndOffset().first;
  llvm::SmallBitVector dropped(whole.getRank());
  int64_t next = 0;
  for (auto [i, size] : llvm::enumerate(whole.getShape())) {
    if (next < part.getRank() && size == part.getDimSize(next) &&
        (!byStride || wholeStrides[i] == partStrides[next]))
      ++next;
    else if (size == 1)
      dropped.set(i);
    else
      return std::nullopt;
  }
  return next == part.getRank() ? std::optional(dropped) : std::nullopt;
}

/// Returns `values` without those at the positions `dropped`.
static SmallVector<int64_t> keep(ArrayRef<int64_t> values,
                                 const llvm::SmallBitVector &dropped) {
  SmallVector<int64_t> kept;
  for (auto [i, value] : llvm::enumerate(values))
    if (!dropped[i])
      kept.push_back(value);
  return kept;
}

static void disambiguate(memref::SubViewOp op) {
  MemRefType type = op.getType();
  if (type.getRank() == op.getSourceType().getRank() ||
      !llvm::is_contained(type.getShape(), 1))
    return;
  MemRefType whole = memref::SubViewOp::inferResultType(
      op.getSourceType(), op.getStaticOffsets(), op.getStaticSizes(),
      op.getStaticStrides());
  auto [strides, offset] = whole.getStridesAndOffset();
  std::optional<llvm::SmallBitVector> dropped =
      droppedDims(whole, type, /*byStride=*/true);
  // Upstream looks for the result's strides among the source's, and its answer
  // is undefined unless they are there.
  if (dropped && strides == op.getSourceType().getStridesAndOffset().first) {
    llvm::SmallBitVector upstreamDropped = op.getDroppedDims();
    if (keep(whole.getShape(), upstreamDropped) == type.getShape() &&
        keep(strides, upstreamDropped) == keep(strides, *dropped))
      return;
  }
  if (!dropped)
    dropped = droppedDims(whole, type, /*byStride=*/false);
  if (!dropped)
    return;

  ImplicitLocOpBuilder builder(op.getLoc(), op);
  SmallVector<OpFoldResult> sizes = op.getMixedSizes();
  SmallVector<int64_t> shape(whole.getShape());
  Value one = arith::ConstantIndexOp::create(builder, 1);
  for (auto [i, size] : llvm::enumerate(shape)) {
    if (size == 1 && !dropped->test(i)) {
      size = ShapedType::kDynamic;
      sizes[i] = one;
    }
  }
  auto plain = MemRefType::get(
      keep(shape, *dropped), type.getElementType(),
      StridedLayoutAttr::get(op.getContext(), offset, keep(strides, *dropped)),
      type.getMemorySpace());
  Value view = memref::SubViewOp::create(builder, plain, op.getSource(),
                                         op.getMixedOffsets(), sizes,
                                         op.getMixedStrides());
  view.getDefiningOp()->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op->replaceAllUsesWith(memref::CastOp::create(builder, type, view));
  op.erase();
}

void berth::disambiguateSubviews(ModuleOp module) { module.walk(disambiguate); }
