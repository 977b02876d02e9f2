#include "Analysis/Sizes/SizeBounds.h"

using namespace mlir;
using namespace berth;

void SizeBounds::print(raw_ostream &out) const {
  if (exact)
    out << "= " << exact;
  else
    out << "in [" << lower << ", " << upper << "]";
}

bool berth::isInformativeBound(const APInt &bound) {
  constexpr int64_t extreme = std::numeric_limits<int32_t>::max() - 1;
  return bound.slt(extreme) && bound.sgt(-extreme);
}

static bool isNonNegative(const SizeBounds &bounds) {
  return bounds.range.smin().isNonNegative();
}

/// Whether the upper bound is of use as a size. An integer argument may be huge
/// to mean "no limit", and a dimension may not.
static bool isPlausibleSize(const SizeBounds &bounds) {
  const APInt &greatest = bounds.range.smax();
  return greatest.getSignificantBits() <=
         std::min(56U, greatest.getBitWidth() - 1);
}

/// Whether `op` rounds down to a multiple of a power of two.
static bool isRoundingMask(Operation *op, const ConstantIntRanges &mask) {
  std::optional<APInt> bits = mask.getConstantValue();
  return isa<arith::AndIOp>(op) && bits && bits->isNegatedPowerOf2();
}

ConstantIntRanges berth::inferRange(Operation *op,
                                    ArrayRef<ConstantIntRanges> operands) {
  // Upstream goes by known bits here, which can double a rounded size.
  if (operands.size() == 2 && isRoundingMask(op, operands[1])) {
    const APInt &mask = operands[1].smin();
    return ConstantIntRanges::fromSigned(operands[0].smin() & mask,
                                         operands[0].smax() & mask);
  }
  ConstantIntRanges result =
      IntegerValueRange::getMaxRange(op->getResult(0)).getValue();
  cast<InferIntRangeInterface>(op).inferResultRangesFromOptional(
      SmallVector<IntegerValueRange, 3>(operands),
      [&](Value, const IntegerValueRange &range) {
        if (!range.isUninitialized())
          result = range.getValue();
      });
  return result;
}

SizeBounds berth::completeBounds(SizeContext &context, SizeBounds bounds,
                                 Type type) {
  const ConstantIntRanges &range = bounds.range;
  if (std::optional<APInt> only = range.getConstantValue();
      only && only->getSignificantBits() <= 64)
    bounds.exact = context.constant(only->getSExtValue(), type);
  if (bounds.exact)
    bounds.lower = bounds.upper = bounds.exact;
  // A wider range says little more than a type does, as that of a loaded `i32`
  // divided by 4. Within a larger expression, it would reserve gigabytes.
  auto isSmall = [](const APInt &bound) { return bound.isSignedIntN(17); };
  if (!bounds.lower && isSmall(range.smin()))
    bounds.lower = context.constant(range.smin().getSExtValue(), type);
  if (!bounds.upper && isSmall(range.smax()))
    bounds.upper = context.constant(range.smax().getSExtValue(), type);
  return bounds;
}

SizeBounds berth::joinBounds(const SizeBounds &a, const SizeBounds &b) {
  SizeBounds both{a.range.rangeUnion(b.range)};
  if (a.exact == b.exact)
    both.exact = a.exact;
  if (a.lower && b.lower)
    both.lower = signedMin(a.lower, b.lower);
  if (a.upper && b.upper)
    both.upper = signedMax(a.upper, b.upper);
  return both;
}

/// `op` applied to `operands`; null if any of those is.
static SizeExpr applyIfKnown(Operation *op, ArrayRef<SizeExpr> operands) {
  if (llvm::is_contained(operands, SizeExpr()))
    return {};
  return operands.front().context().apply(op, operands);
}

/// Bounds a product by its value at the four corners.
static void boundProduct(Operation *op, const SizeBounds &a,
                         const SizeBounds &b, SizeBounds &result) {
  if (!a.lower || !a.upper || !b.lower || !b.upper)
    return;
  result.lower = result.upper = applyIfKnown(op, {a.upper, b.upper});
  for (SizeExpr corner : {applyIfKnown(op, {a.lower, b.lower}),
                          applyIfKnown(op, {a.lower, b.upper}),
                          applyIfKnown(op, {a.upper, b.lower})}) {
    result.lower = signedMin(result.lower, corner);
    if (!isNonNegative(a) || !isNonNegative(b))
      result.upper = signedMax(result.upper, corner);
  }
}

/// Whether `op` might overflow on the bounds of its operands, though it need
/// not on their values. Only its range can be trusted then. In 32 bits or more,
/// an expression over the arguments is taken not to overflow.
static bool mayOverflowOnBounds(Operation *op, ArrayRef<SizeBounds> operands) {
  if (!isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return false;
  unsigned width =
      ConstantIntRanges::getStorageBitwidth(op->getResult(0).getType());
  auto hasOnlyConstants = [](const SizeBounds &bounds) {
    return (!bounds.lower || bounds.lower.asConstant()) &&
           (!bounds.upper || bounds.upper.asConstant());
  };
  return width < 32 || (width < 64 && llvm::all_of(operands, hasOnlyConstants));
}

/// Finds expressions around the result of an op that is monotonic in each of
/// its operands, not all of which are known exactly.
static void boundMonotonicOp(Operation *op, ArrayRef<SizeBounds> operands,
                             SizeBounds &result) {
  const SizeBounds &a = operands.front(), &b = operands.back();
  // Where neither operand is negative, an unsigned op acts as the signed one.
  bool signsAgree = isNonNegative(a) && isNonNegative(b);
  auto widthOf = ConstantIntRanges::getStorageBitwidth;

  if (isa<arith::SelectOp>(op)) {
    SizeBounds either = joinBounds(operands[1], operands[2]);
    result = {result.range, either.exact, either.lower, either.upper};
  } else if (isa<arith::ExtSIOp, arith::IndexCastOp>(op)) {
    if (widthOf(op->getOperand(0).getType()) >
        widthOf(op->getResult(0).getType()))
      return;
    result.lower = applyIfKnown(op, a.lower);
    result.upper = applyIfKnown(op, a.upper);
  } else if (isa<arith::AddIOp, arith::MaxSIOp>(op) ||
             isRoundingMask(op, b.range)) {
    result.lower = applyIfKnown(op, {a.lower, b.lower});
    result.upper = applyIfKnown(op, {a.upper, b.upper});
  } else if (isa<arith::SubIOp>(op)) {
    result.lower = applyIfKnown(op, {a.lower, b.upper});
    result.upper = applyIfKnown(op, {a.upper, b.lower});
  } else if (isa<arith::MaxUIOp>(op) && signsAgree) {
    result.upper = joinBounds(a, b).upper;
  } else if (isa<arith::MinSIOp>(op) ||
             (isa<arith::MinUIOp>(op) && signsAgree)) {
    result.lower = joinBounds(a, b).lower;
    if (a.upper && b.upper)
      result.upper = signedMin(a.upper, b.upper);
    else if (const SizeBounds &only = a.upper ? a : b; isPlausibleSize(only))
      result.upper = only.upper;
  } else if (isa<arith::MinUIOp, arith::RemUIOp, arith::RemSIOp>(op)) {
    if (isNonNegative(b) && isPlausibleSize(b))
      result.upper = b.upper;
    if (!result.upper && isNonNegative(a) && isPlausibleSize(a))
      result.upper = a.upper;
  } else if (isa<arith::DivSIOp, arith::FloorDivSIOp, arith::CeilDivSIOp>(op) ||
             (isa<arith::DivUIOp, arith::CeilDivUIOp>(op) && signsAgree)) {
    if (!b.range.smin().isStrictlyPositive())
      return;
    result.lower = applyIfKnown(op, {a.lower, b.exact});
    result.upper = applyIfKnown(op, {a.upper, b.exact});
  } else if (isa<arith::MulIOp>(op)) {
    boundProduct(op, a, b, result);
  }
}

/// Whether `op` traps on a second operand of 0. Upstream has no interface for
/// this that `arith` and `index` both implement.
static bool isDivision(Operation *op) {
  StringRef name = op->getName().stripDialect();
  return op->getNumOperands() == 2 &&
         (name.contains("div") || name.contains("rem"));
}

SizeBounds berth::inferBounds(SizeContext &context, Operation *op,
                              ArrayRef<SizeBounds> operands) {
  Type type = op->getResult(0).getType();
  SizeBounds result{inferRange(
      op, llvm::map_to_vector<3>(operands, std::mem_fn(&SizeBounds::range)))};
  // Without operands, an op that is no constant asks the machine something.
  if (operands.empty())
    return completeBounds(context, result, type);

  SmallVector<SizeExpr> exact =
      llvm::map_to_vector(operands, std::mem_fn(&SizeBounds::exact));
  if (llvm::is_contained(exact, SizeExpr())) {
    if (!mayOverflowOnBounds(op, operands))
      boundMonotonicOp(op, operands, result);
    return completeBounds(context, result, type);
  }
  // On entry the expression runs whether or not the program gets to the op, so
  // it must not trap.
  if (isDivision(op) && !operands[1].range.smin().isStrictlyPositive()) {
    SizeExpr isZero = context.make<arith::CmpIOp>(
        arith::CmpIPredicate::eq, exact[1], context.constant(0, type));
    exact[1] = context.make<arith::SelectOp>(isZero, context.constant(1, type),
                                             exact[1]);
  }
  result.exact = context.apply(op, exact);
  return completeBounds(context, result, type);
}
