#include "Transforms/AffineStaging/Overlaps.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

/// What `memref` shows some elements of, each at most once. Null if none.
static Value sourceOf(Value memref) {
  Operation *op = memref.getDefiningOp();
  if (auto subview = dyn_cast_if_present<memref::SubViewOp>(op))
    if (llvm::any_of(subview.getStaticStrides(), [](int64_t step) {
          return !step || ShapedType::isDynamic(step);
        }))
      return nullptr;
  return isa_and_nonnull<memref::SubViewOp, memref::CastOp,
                         memref::ExpandShapeOp, memref::CollapseShapeOp,
                         memref::TransposeOp>(op) &&
                 isa<MemRefType>(op->getOperand(0).getType())
             ? op->getOperand(0)
             : nullptr;
}

/// No two subscripts meet if each stride passes all that the lesser ones reach.
static bool hasInjectiveLayout(Value memref, const Ceilings &ceilings) {
  auto type = cast<MemRefType>(memref.getType());
  if (!type.isStrided())
    return false;
  if (type.getLayout().isIdentity())
    return true;
  SmallVector<std::pair<int64_t, int64_t>> steps;
  for (auto [dimension, stride] :
       llvm::enumerate(type.getStridesAndOffset().first)) {
    int64_t size = ceilings.lookup_or(std::pair(memref, int64_t(dimension)),
                                      type.getDimSize(dimension));
    if (size != 1 && ShapedType::isDynamic(stride))
      return false;
    if (size != 1)
      steps.emplace_back(std::abs(stride), size);
  }
  llvm::sort(steps);
  double reach = 1;
  for (auto [stride, size] : steps) {
    if (double(stride) < reach)
      return false;
    reach += ShapedType::isDynamic(size)
                 ? HUGE_VAL
                 : double(stride) * double(std::max<int64_t>(size - 1, 0));
  }
  return true;
}

static bool isInjective(Value memref, const Ceilings &ceilings) {
  for (; memref; memref = sourceOf(memref))
    if (hasInjectiveLayout(memref, ceilings))
      return true;
  return false;
}

static bool canTest(Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  return type.isStrided() &&
         elementLayout(
             type.getElementType(),
             DataLayout::closest(memref.getParentBlock()->getParentOp()));
}

Guard staging::separateArrays(Nest &nest, const Ceilings &ceilings,
                              Provenance &provenance) {
  auto isInside = [&](Value value) {
    Operation *op = value.getDefiningOp();
    return nest.positions.contains(op ? op
                                      : value.getParentBlock()->getParentOp());
  };
  auto isFresh = [&](Value root) {
    return isInside(root) && isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
                                 root.getDefiningOp());
  };
  SmallVector<Value> roots;
  for (const Array &array : nest.arrays) {
    Value &root = roots.emplace_back(array.memref);
    while (isInside(root) && sourceOf(root))
      root = sourceOf(root);
  }

  Guard guard;
  for (auto [index, array, root] : llvm::enumerate(nest.arrays, roots)) {
    if (!array.isWritten)
      continue;
    if (!isInside(root) && provenance.mayBeConstant(root))
      array.obstacle = "it may be a constant, which must not be written back";
    if (!isInjective(root, ceilings)) {
      auto type = cast<MemRefType>(root.getType());
      if (!isInside(root) && canTest(root) &&
          (!type.hasStaticShape() ||
           llvm::any_of(type.getStridesAndOffset().first,
                        ShapedType::isDynamic)))
        guard.injective.push_back(root);
      else
        array.tangled.push_back(index);
    }
    for (auto [otherIndex, other] : llvm::enumerate(roots)) {
      if (otherIndex == index)
        continue;
      bool isOutside = !isInside(root) && !isInside(other);
      auto isOpaque = [&](Value one) { return isInside(one) && !isFresh(one); };
      if (root != other && !isOpaque(root) && !isOpaque(other) &&
          !(isOutside && provenance.mayShare(root, other)))
        continue;
      if (root == other || !isOutside || !canTest(root) || !canTest(other))
        array.tangled.push_back(otherIndex);
      else if (!llvm::is_contained(guard.apart, std::pair(other, root)))
        guard.apart.emplace_back(root, other);
    }
  }
  return guard;
}

/// The addresses of its first byte, and of the one after its last.
static std::pair<Value, Value> spanOf(IndexWriter &out, Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  Value low = memref::ExtractStridedMetadataOp::create(out, memref).getOffset();
  Value zero = out.index(0), one = out.index(1), high = out.add(low, one);
  for (unsigned dimension = 0; dimension < type.getRank(); ++dimension) {
    Value reach = out.multiply(out.subtract(out.sizeOf(memref, dimension), one),
                               out.strideOf(memref, dimension));
    low = out.add(low, out.least(reach, zero));
    high = out.add(high, out.greatest(reach, zero));
  }
  auto address = memref::ExtractAlignedPointerAsIndexOp::create(out, memref);
  marks::compare.set(address);
  Value bytes = out.index(
      elementLayout(type.getElementType(), DataLayout::closest(address))
          ->stride);
  return {out.add(address, out.multiply(low, bytes)),
          out.add(address, out.multiply(high, bytes))};
}

Value Guard::write(IndexWriter &out) const {
  auto isAtMost = [&](Value a, Value b) {
    return out.compare(arith::CmpIPredicate::ule, a, b);
  };
  Value holds = out.truth(true);
  for (auto [a, b] : apart) {
    auto [beginA, endA] = spanOf(out, a);
    auto [beginB, endB] = spanOf(out, b);
    holds = out.both(
        holds, out.either(isAtMost(endA, beginB), isAtMost(endB, beginA)));
  }
  for (Value memref : injective) {
    Value zero = out.index(0), one = out.index(1);
    SmallVector<std::tuple<Value, Value, Value>> earlier;
    for (unsigned i = 0; i < cast<MemRefType>(memref.getType()).getRank();
         ++i) {
      Value size = out.sizeOf(memref, i), step = out.strideOf(memref, i);
      step = out.greatest(step, out.subtract(zero, step));
      Value isSingle = isAtMost(size, one), reach = out.multiply(size, step);
      holds = out.both(holds, out.either(isSingle, isAtMost(one, step)));
      for (auto [wasSingle, otherStep, otherReach] : earlier)
        holds =
            out.both(holds, out.either(out.either(isSingle, wasSingle),
                                       out.either(isAtMost(reach, otherStep),
                                                  isAtMost(otherReach, step))));
      earlier.emplace_back(isSingle, step, reach);
    }
  }
  return holds;
}
