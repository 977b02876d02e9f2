#include "Placement/Extents.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;
using namespace berth;

/// A bound that nobody stated may be far above any real size, as that of a
/// remainder by a large prime is. Beyond this, it is not reserved.
constexpr int64_t maxProvenBytes = int64_t(64) << 20;

static int64_t product(int64_t a, int64_t b) {
  return std::min<uint64_t>(llvm::SaturatingMultiply<uint64_t>(a, b), maxBytes);
}

std::optional<int64_t> Extent::bytes() const {
  return symbols.empty() ? std::optional(product(factor, elementBytes))
                         : std::nullopt;
}

Extents::Extents(const FlowGraph &graph, ArrayRef<Bound> stated,
                 const LimitsOfCalls &calls)
    : formulas(graph.function()), limits(graph, formulas, stated, calls),
      graph(graph), layout(DataLayout::closest(graph.function())),
      gates(graph, formulas, limits) {
  for (Operation *op : graph.ops())
    if (auto alloc = dyn_cast<memref::AllocOp>(op);
        alloc && graph.isReachable(op))
      if (std::optional<Extent> extent = measure(alloc, !stated.empty()))
        extents[alloc] = std::move(*extent);
  if (doubtful.empty())
    return;

  for (Value argument : graph.function().getArguments())
    if (std::optional<Growth> size = Growth::of(argument, limits, layout))
      present.push_back(std::move(*size));
  for (auto &[alloc, size] : doubtful) {
    if (llvm::any_of(present,
                     [&](const Growth &other) { return size.follows(other); }))
      continue;
    extents.erase(alloc);
    undecided[alloc] = gates.of(alloc).undecided;
  }
}

const Extent *Extents::of(Value allocation) const {
  auto found = extents.find(allocation);
  return found == extents.end() ? nullptr : &found->second;
}

/// For a difference such as `min(i + 4, n) - i`, which no range bounds.
static std::optional<int64_t> relationalBound(Value size) {
  if (!isa_and_nonnull<arith::SubIOp, affine::AffineApplyOp,
                       affine::AffineMinOp>(size.getDefiningOp()))
    return std::nullopt;
  unsigned budget = 16;
  auto stops = [&](Value value, std::optional<int64_t>,
                   ValueBoundsConstraintSet &) {
    Operation *op = value.getDefiningOp();
    if (!budget ||
        !isa_and_nonnull<arith::ConstantOp, arith::AddIOp, arith::SubIOp,
                         affine::AffineApplyOp, affine::AffineMinOp,
                         affine::AffineMaxOp>(op))
      return true;
    --budget;
    return false;
  };
  return ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::UB, size, stops, /*closedUB=*/true);
}

/// Whether an unsigned op may make a huge size of a negative difference.
static bool mayWrap(const Limit &limit) {
  return limit.range.smax().sgt(impossibleSize) &&
         llvm::any_of(Formulas::opsOf(limit.upper),
                      llvm::IsaPred<arith::DivUIOp, arith::CeilDivUIOp,
                                    arith::ShRUIOp, arith::RemUIOp>);
}

std::optional<Extent> Extents::measure(memref::AllocOp alloc, bool isStated) {
  MemRefType type = alloc.getType();
  std::optional<ElementLayout> element =
      elementLayout(type.getElementType(), layout);
  if (!element || !type.getLayout().isIdentity())
    return std::nullopt;
  Extent extent;
  extent.elementBytes = element->stride;
  for (int64_t size : type.getShape())
    if (ShapedType::isStatic(size))
      extent.factor = product(extent.factor, size);

  SmallVector<Limit> sizes;
  SmallVector<std::optional<int64_t>> constants;
  int64_t bytes = *extent.bytes();
  bool provenOnly = false;
  for (Value size : alloc.getDynamicSizes()) {
    const Limit &limit = sizes.emplace_back(limits.of(size));
    std::optional<int64_t> most, stated;
    if (isStated && limit.upper) {
      auto [entry, isNew] = statedMaxima.try_emplace(limit.upper);
      stated = isNew ? entry->second = limits.statedMaximum(limit.upper)
                     : entry->second;
    }
    if (isModest(limit.range.smax()) || limit.range.getConstantValue())
      most = limit.range.smax().getSExtValue();
    else if (!limit.exact)
      most = relationalBound(size);
    if (stated)
      most = std::min(*stated, most.value_or(*stated));
    if (most) {
      most = std::max<int64_t>(*most, 0);
      bytes = product(bytes, *most);
      provenOnly |= !stated && !limit.range.getConstantValue();
    }
    constants.push_back(most);
  }

  Growth growth;
  for (auto [limit, most] : llvm::zip(sizes, constants)) {
    if (most && (!provenOnly || bytes <= maxProvenBytes ||
                 limit.range.getConstantValue())) {
      extent.factor = product(extent.factor, *most);
      extent.dimensions.push_back({formulas.constant(*most), limit.exact,
                                   limit.range.getConstantValue().has_value()});
      continue;
    }
    if (!limit.upper || getConstantIntValue(limit.upper))
      return std::nullopt;
    Value bound = limit.upper;
    growth.factors.push_back(bound);
    if (!limit.exact || limit.range.smin().isNegative())
      bound = formulas.make<arith::MaxSIOp>(bound, formulas.constant(0));
    // The program may skip an allocation just because it would be too large.
    Value gate = gates.of(alloc).formula;
    if (mayWrap(limit) && alloc->getBlock() != &graph.function().front()) {
      bool isNarrow = layout.getTypeSizeInBits(bound.getType()) <= 32;
      Value isPossible = formulas.make<arith::CmpIOp>(
          arith::CmpIPredicate::ult, bound,
          formulas.constant(isNarrow ? INT32_MAX : impossibleSize));
      gate = gate ? formulas.make<arith::AndIOp>(gate, isPossible) : isPossible;
    }
    if (gate) {
      int64_t typical = formulas.typical(bound);
      bound = formulas.make<arith::SelectOp>(gate, bound, formulas.constant(0));
      formulas.setTypical(bound, typical);
    }
    if (std::optional<int64_t> never = getConstantIntValue(bound))
      extent.factor = product(extent.factor, *never);
    else
      extent.symbols.push_back(bound);
    extent.dimensions.push_back({bound, limit.exact, limit.exact && !gate});
  }
  if (!extent.factor)
    extent.symbols.clear();
  if (extent.symbols.empty())
    return extent;
  growth.bytes = product(extent.factor, extent.elementBytes);
  Gate gate = gates.of(alloc);
  if (gate.undecided)
    doubtful.emplace_back(alloc, std::move(growth));
  else if (!gate.formula && !llvm::is_contained(present, growth))
    present.push_back(std::move(growth));
  return extent;
}

static Value productOf(Formulas &formulas, ArrayRef<Value> symbols,
                       int64_t factor) {
  Value all = formulas.constant(1);
  for (Value symbol : symbols)
    all = formulas.make<arith::MulIOp>(all, symbol);
  return formulas.make<arith::MulIOp>(all, formulas.constant(factor));
}

Value Extents::elementsOf(const Extent &extent) {
  return productOf(formulas, extent.symbols, extent.factor);
}

Value Extents::roomOf(const Extent &extent, int64_t alignment) {
  int64_t factor = product(extent.factor, extent.elementBytes);
  Value bytes = productOf(formulas, extent.symbols, factor);
  return factor % alignment ? formulas.roundUp(bytes, alignment) : bytes;
}

int64_t Extents::typicalBytesOf(const Extent &extent) {
  if (extent.symbols.empty())
    return *extent.bytes();
  constexpr int64_t largest = int64_t(1) << 40;
  int64_t bytes = product(extent.factor, extent.elementBytes);
  for (Value symbol : extent.symbols)
    bytes = product(bytes, std::max<int64_t>(formulas.typical(symbol), 1));
  return std::min(bytes, largest);
}

void Extents::hold(memref::AllocOp alloc) {
  for (auto [operand, dimension] :
       llvm::zip(alloc.getDynamicSizesMutable(), of(alloc)->dimensions)) {
    if (dimension.exact)
      operand.set(dimension.exact);
    OpBuilder builder(alloc);
    if (dimension.isTight ||
        !checked.insert({builder.getBlock(), operand.get(), dimension.bound})
             .second)
      continue;
    Value fits = arith::CmpIOp::create(builder, alloc.getLoc(),
                                       arith::CmpIPredicate::sle, operand.get(),
                                       dimension.bound);
    cf::AssertOp::create(
        builder, alloc.getLoc(), fits,
        "berth: a buffer is larger than its place in the arena")
        ->setAttr(marks::check, builder.getUnitAttr());
  }
}
