#include "Placement/Analyse/Reservations.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Sizes/ValueBoundsQueries.h"
#include "Placement/Analyse/BlockConditions.h"
#include "Placement/Analyse/SizeGrowth.h"

using namespace mlir;
using namespace berth;

/// A bound that nobody stated may be far above any real size, as that of a
/// remainder by a large prime is. Beyond this, it is not reserved.
constexpr int64_t maxProvenBytes = int64_t(64) << 20;
/// Typical sizes are capped so that their sum stays within the solver's limit.
constexpr int64_t maxTypicalBytes = int64_t(1) << 40;

static int64_t saturatingProduct(int64_t a, int64_t b) {
  return std::min<uint64_t>(llvm::SaturatingMultiply<uint64_t>(a, b), maxBytes);
}

static SizeExpr productOf(SizeContext &context, ArrayRef<SizeExpr> factors,
                          int64_t constant) {
  SizeExpr product = context.constant(1);
  for (SizeExpr factor : factors)
    product = product * factor;
  return product * constant;
}

std::optional<int64_t> Reservation::constantBytes() const {
  if (!symbolicFactors.empty())
    return std::nullopt;
  return saturatingProduct(constantFactor, elementBytes);
}

SizeExpr Reservation::elementCount(SizeContext &context) const {
  return productOf(context, symbolicFactors, constantFactor);
}

SizeExpr Reservation::alignedBytes(SizeContext &context,
                                   int64_t alignment) const {
  int64_t constant = saturatingProduct(constantFactor, elementBytes);
  SizeExpr bytes = productOf(context, symbolicFactors, constant);
  return constant % alignment ? roundUp(bytes, alignment) : bytes;
}

/// Whether an unsigned op may make a huge size of a negative difference.
static bool mayWrap(const SizeBounds &bounds) {
  return bounds.range.smax().sgt(impossibleSize) &&
         llvm::any_of(bounds.upper.subexpressions(), [](SizeExpr part) {
           return part.is<arith::DivUIOp, arith::CeilDivUIOp, arith::ShRUIOp,
                          arith::RemUIOp>();
         });
}

namespace {
/// What is known of one dynamic size of an allocation.
struct DimensionBound {
  bool isConstant() const {
    return bounds.range.getConstantValue().has_value();
  }
  bool hasSymbolicBound() const {
    return bounds.upper && !bounds.upper.asConstant();
  }

  SizeBounds bounds;
  /// The constant to reserve for the size, if any.
  std::optional<int64_t> maximum = {};
  /// Whether the user's bounds give a maximum.
  bool isStated = false;
};

/// A reservation, and how it grows if it is symbolic.
struct MeasuredAlloc {
  Reservation reservation;
  SizeGrowth growth;
  /// The product of the symbolic factors, for typical arguments.
  int64_t typicalFactor = 1;
};

class AllocMeasurer {
public:
  AllocMeasurer(const FlowGraph &graph, SizeAnalysis &sizes,
                const DataLayout &layout, BlockConditions &conditions)
      : graph(graph), sizes(sizes), context(sizes.context()), layout(layout),
        conditions(conditions) {}

  /// Returns none if the size of `alloc` is not known on entry.
  std::optional<MeasuredAlloc> measure(memref::AllocOp alloc) {
    MemRefType type = alloc.getType();
    std::optional<ElementLayout> element =
        elementLayout(type.getElementType(), layout);
    if (!element || !type.getLayout().isIdentity())
      return std::nullopt;
    MeasuredAlloc measured;
    Reservation &reservation = measured.reservation;
    reservation.elementBytes = element->stride;
    for (int64_t size : type.getShape())
      if (ShapedType::isStatic(size))
        reservation.constantFactor =
            saturatingProduct(reservation.constantFactor, size);
    for (const DimensionBound &dimension :
         boundDimensions(alloc, *reservation.constantBytes())) {
      if (!dimension.maximum && !dimension.hasSymbolicBound())
        return std::nullopt;
      addDynamicSize(alloc, dimension, measured);
    }

    if (!reservation.constantFactor)
      reservation.symbolicFactors.clear();
    int64_t bytes =
        saturatingProduct(reservation.constantFactor, reservation.elementBytes);
    measured.growth.bytes = bytes;
    reservation.typicalBytes = reservation.constantBytes().value_or(std::min(
        saturatingProduct(bytes, measured.typicalFactor), maxTypicalBytes));
    return measured;
  }

private:
  /// Multiplies `measured` by one dynamic size of `alloc`.
  void addDynamicSize(memref::AllocOp alloc, const DimensionBound &dimension,
                      MeasuredAlloc &measured) {
    const SizeBounds &bounds = dimension.bounds;
    Reservation &reservation = measured.reservation;
    if (dimension.maximum) {
      reservation.dynamicSizes.push_back({context.constant(*dimension.maximum),
                                          bounds.exact,
                                          dimension.isConstant()});
    } else {
      reservation.dynamicSizes.push_back(reserveSymbolic(alloc, bounds));
      measured.growth.factors.push_back(bounds.upper);
    }

    SizeExpr upper = reservation.dynamicSizes.back().upper;
    if (std::optional<int64_t> number = upper.asConstant()) {
      reservation.constantFactor =
          saturatingProduct(reservation.constantFactor, *number);
      return;
    }
    reservation.symbolicFactors.push_back(upper);
    // The allocation is packed as if it ran, whatever its condition says.
    int64_t typical = std::max<int64_t>(sizes.typicalValueOf(bounds.upper), 1);
    measured.typicalFactor = saturatingProduct(measured.typicalFactor, typical);
  }

  DimensionBound boundDimension(Value size) {
    DimensionBound dimension{sizes.boundsOf(size)};
    const SizeBounds &bounds = dimension.bounds;
    std::optional<int64_t> &maximum = dimension.maximum;
    if (isInformativeBound(bounds.range.smax()) || dimension.isConstant())
      maximum = bounds.range.smax().getSExtValue();
    else if (!bounds.exact)
      maximum = relationalMaximumOf(size);
    std::optional<int64_t> stated =
        bounds.upper ? sizes.statedMaximumOf(bounds.upper) : std::nullopt;
    dimension.isStated = stated.has_value();
    if (stated)
      maximum = std::min(*stated, maximum.value_or(*stated));
    if (maximum)
      maximum = std::max<int64_t>(*maximum, 0);
    return dimension;
  }

  /// Bounds the dynamic sizes of `alloc`, whose static sizes take `bytes`.
  /// Drops their maxima if a proven one would reserve too much.
  SmallVector<DimensionBound, 2> boundDimensions(memref::AllocOp alloc,
                                                 int64_t bytes) {
    SmallVector<DimensionBound, 2> dimensions;
    bool someIsOnlyProven = false;
    for (Value size : alloc.getDynamicSizes()) {
      DimensionBound &dimension = dimensions.emplace_back(boundDimension(size));
      if (!dimension.maximum)
        continue;
      bytes = saturatingProduct(bytes, *dimension.maximum);
      someIsOnlyProven |= !dimension.isStated && !dimension.isConstant();
    }
    if (someIsOnlyProven && bytes > maxProvenBytes)
      for (DimensionBound &dimension : dimensions)
        if (!dimension.isConstant())
          dimension.maximum.reset();
    return dimensions;
  }

  /// Returns what to reserve for a size of `alloc` that has a symbolic bound.
  Reservation::DynamicSize reserveSymbolic(memref::AllocOp alloc,
                                           const SizeBounds &bounds) {
    SizeExpr upper = bounds.upper, zero = context.constant(0);
    if (!bounds.exact || bounds.range.smin().isNegative())
      upper = signedMax(upper, zero);
    SizeExpr runs = conditions.conditionOf(alloc).expr;
    // A size that has wrapped is one for which the program skips the
    // allocation.
    if (mayWrap(bounds) && alloc->getBlock() != &graph.function().front()) {
      bool has32BitPointers = layout.getTypeSizeInBits(upper.type()) <= 32;
      SizeExpr isPossible = context.make<arith::CmpIOp>(
          arith::CmpIPredicate::ult, upper,
          context.constant(has32BitPointers ? INT32_MAX : impossibleSize));
      runs = runs ? context.make<arith::AndIOp>(runs, isPossible) : isPossible;
    }
    if (runs)
      upper = context.make<arith::SelectOp>(runs, upper, zero);
    return {upper, bounds.exact, /*isTight=*/bounds.exact && !runs};
  }

  const FlowGraph &graph;
  SizeAnalysis &sizes;
  SizeContext &context;
  const DataLayout &layout;
  BlockConditions &conditions;
};
} // namespace

Reservations::Reservations(const FlowGraph &graph, SizeAnalysis &sizes,
                           const DataLayout &layout) {
  BlockConditions conditions(graph, sizes);
  AllocMeasurer measurer(graph, sizes, layout, conditions);
  // The symbolic sizes that the function needs in any case, and those of the
  // allocations that may be skipped for a reason that is not known on entry.
  std::vector<SizeGrowth> certain;
  std::vector<std::pair<memref::AllocOp, SizeGrowth>> undecided;
  for (Operation *op : graph.ops()) {
    auto alloc = dyn_cast<memref::AllocOp>(op);
    if (!alloc || !graph.isReachable(op))
      continue;
    std::optional<MeasuredAlloc> measured = measurer.measure(alloc);
    if (!measured)
      continue;
    if (!measured->reservation.constantBytes()) {
      BlockCondition runs = conditions.conditionOf(alloc);
      if (runs.undecidedBranch)
        undecided.emplace_back(alloc, std::move(measured->growth));
      else if (!runs.expr && !llvm::is_contained(certain, measured->growth))
        certain.push_back(std::move(measured->growth));
    }
    reservations[alloc] = std::move(measured->reservation);
  }
  if (undecided.empty())
    return;

  for (Value argument : graph.function().getArguments())
    if (std::optional<SizeGrowth> growth = growthOf(argument, sizes, layout))
      certain.push_back(std::move(*growth));
  for (auto &[alloc, growth] : undecided) {
    if (llvm::any_of(certain, [&](const SizeGrowth &other) {
          return growth.isBoundedBy(other);
        }))
      continue;
    reservations.erase(alloc);
    undecidedBranches[alloc] = conditions.conditionOf(alloc).undecidedBranch;
  }
}

const Reservation *Reservations::lookup(Value buffer) const {
  auto found = reservations.find(buffer);
  return found == reservations.end() ? nullptr : &found->second;
}
