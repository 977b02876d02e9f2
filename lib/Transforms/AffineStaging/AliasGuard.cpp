#include "Transforms/AffineStaging/AliasGuard.h"

#include "Analysis/Labels.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Views.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

#define DEBUG_TYPE "berth-stage"

/// The ranked memref of which `memref` is an injective view, or null.
static Value injectiveSourceOf(Value memref) {
  std::optional<ViewInfo> view = viewDefining(memref);
  if (view && view->isInjective && isa<MemRefType>(view->source.getType()))
    return view->source;
  return nullptr;
}

/// Whether the type of `memref` proves it injective. It does if each stride is
/// more than all that the smaller strides reach.
static bool hasInjectiveLayout(Value memref, const SizeMaxima &maxima) {
  auto type = cast<MemRefType>(memref.getType());
  if (!type.isStrided())
    return false;
  if (type.getLayout().isIdentity())
    return true;
  SmallVector<std::pair<int64_t, int64_t>> stridesAndSizes;
  for (auto [dimension, stride] :
       llvm::enumerate(type.getStridesAndOffset().first)) {
    int64_t size = maxima.lookup_or(ValueOrDim(memref, int64_t(dimension)),
                                    type.getDimSize(dimension));
    if (size == 1)
      continue;
    if (ShapedType::isDynamic(stride))
      return false;
    stridesAndSizes.emplace_back(std::abs(stride), size);
  }
  llvm::sort(stridesAndSizes);
  double reach = 1;
  for (auto [stride, size] : stridesAndSizes) {
    if (double(stride) < reach)
      return false;
    reach += ShapedType::isDynamic(size)
                 ? HUGE_VAL
                 : double(stride) * double(std::max<int64_t>(size - 1, 0));
  }
  return true;
}

static bool isProvenInjective(Value memref, const SizeMaxima &maxima) {
  for (; memref; memref = injectiveSourceOf(memref))
    if (hasInjectiveLayout(memref, maxima))
      return true;
  return false;
}

/// Whether a test at run time could know more of a layout than its type says.
static bool hasDynamicSizeOrStride(MemRefType type) {
  return !type.hasStaticShape() ||
         llvm::any_of(type.getStridesAndOffset().first, ShapedType::isDynamic);
}

namespace {
/// The *root* of an array is the memref from before the nest that it is an
/// injective view of, as far as the views in the nest can be followed.
class AliasGuardBuilder {
public:
  AliasGuardBuilder(NestModel &model, const SizeMaxima &maxima,
                    const StagingAliases &aliases)
      : model(model), maxima(maxima), aliases(aliases) {
    for (const NestArray &array : model.arrays) {
      Value root = array.memref;
      while (isDefinedInNest(root) && injectiveSourceOf(root))
        root = injectiveSourceOf(root);
      roots.push_back(root);
    }
  }

  AliasGuard build() {
    for (auto [index, array] : llvm::enumerate(model.arrays)) {
      if (!array.isWritten)
        continue;
      Value root = roots[index];
      if (!isDefinedInNest(root) && aliases.mayBeConstant(root))
        array.obstacle = "it may be a constant, which must not be written back";
      requireInjective(index);
      for (unsigned other = 0; other < roots.size(); ++other)
        if (other != index && mayOverlap(index, other))
          requireDisjoint(index, other);
    }
    return std::move(guard);
  }

private:
  bool isDefinedInNest(Value value) const { return model.pointOf(value); }

  /// Whether the addresses of `root` can be computed before the nest.
  bool isTestable(Value root) const {
    auto type = cast<MemRefType>(root.getType());
    return !isDefinedInNest(root) && type.isStrided() &&
           elementLayout(
               type.getElementType(),
               DataLayout::closest(root.getParentBlock()->getParentOp()));
  }

  bool mayOverlap(unsigned written, unsigned other) const {
    Value a = roots[written], b = roots[other];
    if (a == b)
      return true;
    // The alias analysis has not seen the clone. Of the memrefs that are made
    // there, only an allocation is known to be apart from all others.
    if (isDefinedInNest(a) || isDefinedInNest(b))
      return llvm::any_of(ArrayRef{a, b}, [&](Value root) {
        return isDefinedInNest(root) &&
               !isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
                   root.getDefiningOp());
      });
    return aliases.mayOverlap(a, b, model.arrays[other].isWritten);
  }

  void requireInjective(unsigned written) {
    Value root = roots[written];
    if (isProvenInjective(root, maxima))
      return;
    if (isTestable(root) &&
        hasDynamicSizeOrStride(cast<MemRefType>(root.getType()))) {
      guard.injective.push_back(root);
      return;
    }
    LDBG() << "the layout of " << labelOf(root) << " may repeat an element";
    model.arrays[written].mayAlias.push_back(written);
  }

  void requireDisjoint(unsigned written, unsigned other) {
    Value a = roots[written], b = roots[other];
    if (a == b || !isTestable(a) || !isTestable(b)) {
      LDBG() << labelOf(model.arrays[written].memref) << " may overlap "
             << labelOf(model.arrays[other].memref)
             << ", and no test before the nest can tell";
      model.arrays[written].mayAlias.push_back(other);
    } else if (!llvm::is_contained(guard.disjoint, std::pair(b, a))) {
      guard.disjoint.emplace_back(a, b);
    }
  }

  NestModel &model;
  const SizeMaxima &maxima;
  const StagingAliases &aliases;
  SmallVector<Value> roots;
  AliasGuard guard;
};
} // namespace

AliasGuard staging::analyzeAliasing(NestModel &model, const SizeMaxima &maxima,
                                    const StagingAliases &aliases) {
  return AliasGuardBuilder(model, maxima, aliases).build();
}

/// Writes the address of the lowest byte of `memref`, and that of the byte
/// after its highest.
static std::pair<Value, Value> writeAddressRange(ArithWriter &out,
                                                 Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  Value low = memref::ExtractStridedMetadataOp::create(out, memref).getOffset();
  Value zero = out.index(0), one = out.index(1), high = out.add(low, one);
  for (unsigned dimension = 0; dimension < type.getRank(); ++dimension) {
    Value last = out.subtract(out.sizeOf(memref, dimension), one);
    Value reach = out.multiply(last, out.strideOf(memref, dimension));
    low = out.add(low, out.min(reach, zero));
    high = out.add(high, out.max(reach, zero));
  }
  auto address = memref::ExtractAlignedPointerAsIndexOp::create(out, memref);
  marks::compare.set(address.getOperation());
  Value bytes = out.index(
      elementLayout(type.getElementType(), DataLayout::closest(address))
          ->stride);
  return {out.add(address, out.multiply(low, bytes)),
          out.add(address, out.multiply(high, bytes))};
}

static Value writeIsAtMost(ArithWriter &out, Value a, Value b) {
  return out.compare(arith::CmpIPredicate::ule, a, b);
}

/// Returns the conjunction of `holds` and a test that `memref` is injective.
/// Dimensions of one element do not count. No other has a stride of 0, and of
/// any two, one must lie within a single step of the other.
static Value andInjective(ArithWriter &out, Value holds, Value memref) {
  struct DimensionReach {
    Value isSingle, step, reach;
  };
  Value zero = out.index(0), one = out.index(1);
  SmallVector<DimensionReach> earlier;
  for (unsigned i = 0; i < cast<MemRefType>(memref.getType()).getRank(); ++i) {
    Value size = out.sizeOf(memref, i), stride = out.strideOf(memref, i);
    Value step = out.max(stride, out.subtract(zero, stride));
    Value isSingle = writeIsAtMost(out, size, one);
    Value reach = out.multiply(size, step);
    holds =
        out.bitAnd(holds, out.bitOr(isSingle, writeIsAtMost(out, one, step)));
    for (const DimensionReach &other : earlier) {
      Value isTrivial = out.bitOr(isSingle, other.isSingle);
      Value isInside = writeIsAtMost(out, reach, other.step);
      Value isOutside = writeIsAtMost(out, other.reach, step);
      holds = out.bitAnd(holds,
                         out.bitOr(isTrivial, out.bitOr(isInside, isOutside)));
    }
    earlier.push_back({isSingle, step, reach});
  }
  return holds;
}

Value AliasGuard::write(ArithWriter &out) const {
  Value holds = out.boolean(true);
  for (auto [a, b] : disjoint) {
    auto [beginA, endA] = writeAddressRange(out, a);
    auto [beginB, endB] = writeAddressRange(out, b);
    Value isBelow = writeIsAtMost(out, endA, beginB);
    Value isAbove = writeIsAtMost(out, endB, beginA);
    holds = out.bitAnd(holds, out.bitOr(isBelow, isAbove));
  }
  for (Value memref : injective)
    holds = andInjective(out, holds, memref);
  return holds;
}

void AliasGuard::print(raw_ostream &out, unsigned indent) const {
  for (auto [a, b] : disjoint)
    out.indent(indent) << "if " << labelOf(a) << " is disjoint from "
                       << labelOf(b) << '\n';
  for (Value memref : injective)
    out.indent(indent) << "if " << labelOf(memref) << " repeats no element\n";
}

#undef DEBUG_TYPE
