#include "Analysis/Sizes/ValueBoundsQueries.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;
using namespace berth;

namespace {
/// The constraints that one op puts on one size. This is a subclass because
/// upstream's `computeBound` supports neither several bounds on one side, nor
/// both sides from one set.
class SingleOpConstraints : public ValueBoundsConstraintSet {
public:
  explicit SingleOpConstraints(ValueOrDim size)
      : ValueBoundsConstraintSet(size.value.getContext(),
                                 [size](Value value, std::optional<int64_t> dim,
                                        ValueBoundsConstraintSet &) {
                                   return ValueOrDim(value, dim.value_or(-1)) !=
                                          size;
                                 }) {
    insert(size.value, size.isDim() ? std::optional(size.dim) : std::nullopt,
           /*isSymbol=*/false);
    processWorklist();
    projectOutAnonymous();
  }

  AffineSizeBounds solve() {
    SmallVector<AffineMap> lower(1), upper(1);
    cstr.getSliceBounds(/*offset=*/0, /*num=*/1, builder.getContext(), &lower,
                        &upper, /*closedUB=*/true);
    AffineSizeBounds bounds{lower[0], upper[0], {}};
    // That finds equalities and quotients, but keeps only one bound on a side.
    if (lower[0] != upper[0] && !cstr.getNumLocalVars())
      std::tie(bounds.lower, bounds.upper) = cstr.getLowerAndUpperBound(
          /*pos=*/0, /*offset=*/0, /*num=*/1, cstr.getNumDimVars(),
          /*localExprs=*/{}, builder.getContext(), /*closedUB=*/true);
    for (const std::optional<ValueDim> &column :
         llvm::drop_begin(positionToValueDim))
      bounds.operands.emplace_back(column->first, column->second);
    return bounds;
  }
};
} // namespace

AffineSizeBounds berth::queryValueBounds(ValueOrDim size) {
  Operation *op = size.value.getDefiningOp();
  if (!op) {
    Block *block = size.value.getParentBlock();
    op = block->getParentOp();
    // Upstream takes the bounds of every `scf.for` to be signed.
    if (!block->isEntryBlock() || isa<scf::ForOp>(op))
      return {};
  }
  bool isSupported = size.isDim()
                         ? cast<ShapedType>(size.value.getType()).hasRank()
                         : size.value.getType().isIndex();
  // Unlike `isa`, this allows an interface that is promised and not registered.
  if (!isSupported || !op->getName().hasInterface<ValueBoundsOpInterface>())
    return {};
  return SingleOpConstraints(size).solve();
}

std::optional<int64_t> berth::relationalMaximumOf(Value size) {
  if (!isa_and_nonnull<arith::SubIOp, affine::AffineApplyOp,
                       affine::AffineMinOp>(size.getDefiningOp()))
    return std::nullopt;
  unsigned opsLeft = 16;
  auto stopsAt = [&](Value value, std::optional<int64_t>,
                     ValueBoundsConstraintSet &) {
    if (!opsLeft ||
        !isa_and_nonnull<arith::ConstantOp, arith::AddIOp, arith::SubIOp,
                         affine::AffineApplyOp, affine::AffineMinOp,
                         affine::AffineMaxOp>(value.getDefiningOp()))
      return true;
    --opsLeft;
    return false;
  };
  return ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::UB, size, stopsAt, /*closedUB=*/true);
}
