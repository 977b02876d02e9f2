// What is known of the result of an op, from what is known of its operands.

#include "Analysis/Sizes/Limits.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/AffineMap.h"

using namespace mlir;
using namespace berth;

static bool isNatural(const Limit &limit) {
  return limit.range.smin().isNonNegative();
}

/// An integer argument may be huge to mean "no limit", and a dimension may not.
static bool isSize(const Limit &limit) {
  return limit.range.smax().getSignificantBits() <=
         std::min(56U, limit.range.smax().getBitWidth() - 1);
}

/// Whether `op` rounds down to a multiple of a power of two.
static bool roundsDown(Operation *op, const ConstantIntRanges &mask) {
  std::optional<APInt> bits = mask.getConstantValue();
  return isa<arith::AndIOp>(op) && bits && bits->isNegatedPowerOf2();
}

static ConstantIntRanges rangeOf(Operation *op,
                                 ArrayRef<IntegerValueRange> operands) {
  // Upstream goes by known bits here, which can double a rounded size.
  if (operands.size() == 2 && roundsDown(op, operands[1].getValue())) {
    const ConstantIntRanges &number = operands[0].getValue();
    const APInt &mask = operands[1].getValue().smin();
    return ConstantIntRanges::fromSigned(number.smin() & mask,
                                         number.smax() & mask);
  }
  ConstantIntRanges result =
      IntegerValueRange::getMaxRange(op->getResult(0)).getValue();
  cast<InferIntRangeInterface>(op).inferResultRangesFromOptional(
      operands, [&](Value, const IntegerValueRange &range) {
        if (!range.isUninitialized())
          result = range.getValue();
      });
  return result;
}

Limit Limits::complete(Limit limit, Type type) {
  if (std::optional<APInt> only = limit.range.getConstantValue();
      only && only->getSignificantBits() <= 64)
    limit.exact = formulas.constant(only->getSExtValue(), type);
  if (limit.exact)
    limit.lower = limit.upper = limit.exact;
  if (!limit.lower && isModest(limit.range.smin()))
    limit.lower = formulas.constant(limit.range.smin().getSExtValue(), type);
  if (!limit.upper && isModest(limit.range.smax()))
    limit.upper = formulas.constant(limit.range.smax().getSExtValue(), type);
  return limit;
}

Limit Limits::join(const Limit &a, const Limit &b) {
  Limit both{a.range.rangeUnion(b.range)};
  if (a.exact == b.exact)
    both.exact = a.exact;
  if (a.lower && b.lower)
    both.lower = formulas.make<arith::MinSIOp>(a.lower, b.lower);
  if (a.upper && b.upper)
    both.upper = formulas.make<arith::MaxSIOp>(a.upper, b.upper);
  return both;
}

Limit Limits::ofOp(Operation *op, ArrayRef<Limit> operands) {
  Type type = op->getResult(0).getType();
  Limit limit{rangeOf(op, llvm::map_to_vector(operands, [](const Limit &one) {
                        return IntegerValueRange(one.range);
                      }))};

  SmallVector<Value> exact =
      llvm::map_to_vector(operands, std::mem_fn(&Limit::exact));
  // Without operands, an op that is no constant asks the machine something.
  if (exact.empty() || llvm::is_contained(exact, Value())) {
    bracket(op, operands, limit);
    return limit;
  }
  // On entry it runs whether or not the program gets to it, so it must not
  // trap.
  StringRef name = op->getName().stripDialect();
  if (exact.size() == 2 && (name.contains("div") || name.contains("rem")) &&
      !operands[1].range.smin().isStrictlyPositive())
    exact[1] = formulas.make<arith::SelectOp>(
        formulas.make<arith::CmpIOp>(arith::CmpIPredicate::eq, exact[1],
                                     formulas.constant(0, type)),
        formulas.constant(1, type), exact[1]);
  limit.exact = formulas.like(op, exact);
  return limit;
}

/// Finds formulas around the result of an op that is monotonic.
void Limits::bracket(Operation *op, ArrayRef<Limit> operands, Limit &limit) {
  if (operands.empty())
    return;
  const Limit &a = operands.front(), &b = operands.back();
  auto applied = [&](std::initializer_list<Value> values) {
    return llvm::is_contained(values, Value())
               ? Value()
               : formulas.like(op, ArrayRef(values));
  };
  bool natural = isNatural(a) && isNatural(b);
  auto widthOf = ConstantIntRanges::getStorageBitwidth;

  if (isa<arith::SelectOp>(op)) {
    Limit either = join(operands[1], operands[2]);
    limit = {limit.range, either.exact, either.lower, either.upper};
  } else if (isa<arith::ExtSIOp, arith::IndexCastOp>(op)) {
    if (widthOf(op->getOperand(0).getType()) <=
        widthOf(op->getResult(0).getType()))
      limit = {limit.range, {}, applied({a.lower}), applied({a.upper})};
  } else if (isa<arith::AddIOp, arith::MaxSIOp>(op) ||
             roundsDown(op, b.range)) {
    limit.lower = applied({a.lower, b.lower});
    limit.upper = applied({a.upper, b.upper});
  } else if (isa<arith::SubIOp>(op)) {
    limit.lower = applied({a.lower, b.upper});
    limit.upper = applied({a.upper, b.lower});
  } else if (isa<arith::MaxUIOp>(op) && natural) {
    limit = {limit.range, {}, {}, join(a, b).upper};
  } else if (isa<arith::MinSIOp>(op) || (isa<arith::MinUIOp>(op) && natural)) {
    limit.lower = join(a, b).lower;
    if (a.upper && b.upper)
      limit.upper = formulas.make<arith::MinSIOp>(a.upper, b.upper);
    else if (const Limit &only = a.upper ? a : b; isSize(only))
      limit.upper = only.upper;
  } else if (isa<arith::MinUIOp, arith::RemUIOp, arith::RemSIOp>(op)) {
    if (isNatural(b) && isSize(b))
      limit.upper = b.upper;
    if (!limit.upper && isNatural(a) && isSize(a))
      limit.upper = a.upper;
  } else if (isa<arith::DivSIOp, arith::FloorDivSIOp, arith::CeilDivSIOp>(op) ||
             (isa<arith::DivUIOp, arith::CeilDivUIOp>(op) && natural)) {
    if (b.exact && b.range.smin().isStrictlyPositive())
      limit = {limit.range,
               {},
               applied({a.lower, b.exact}),
               applied({a.upper, b.exact})};
  } else if (isa<arith::MulIOp>(op) && a.lower && a.upper && b.lower &&
             b.upper) {
    limit.lower = limit.upper = applied({a.upper, b.upper});
    for (Value corner :
         {applied({a.lower, b.lower}), applied({a.lower, b.upper}),
          applied({a.upper, b.lower})}) {
      limit.lower = formulas.make<arith::MinSIOp>(limit.lower, corner);
      if (!natural)
        limit.upper = formulas.make<arith::MaxSIOp>(limit.upper, corner);
    }
  }
}

Limit Limits::ofAffine(AffineExpr expression, ArrayRef<Limit> inputs,
                       unsigned numDimensions) {
  if (auto number = dyn_cast<AffineConstantExpr>(expression))
    return constant(number.getValue());
  if (auto dimension = dyn_cast<AffineDimExpr>(expression))
    return inputs[dimension.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return inputs[numDimensions + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expression);
  Limit a = ofAffine(binary.getLHS(), inputs, numDimensions);
  Limit b = ofAffine(binary.getRHS(), inputs, numDimensions);
  switch (expression.getKind()) {
  case AffineExprKind::Add:
    return apply<arith::AddIOp>(a, b);
  case AffineExprKind::Mul:
    return apply<arith::MulIOp>(a, b);
  case AffineExprKind::FloorDiv:
    return apply<arith::FloorDivSIOp>(a, b);
  case AffineExprKind::CeilDiv:
    return apply<arith::CeilDivSIOp>(a, b);
  default:
    // The remainder is never negative.
    return apply<arith::RemUIOp>(
        apply<arith::AddIOp>(apply<arith::RemSIOp>(a, b), b), b);
  }
}

Limit Limits::ofMap(AffineMap map, ValueRange operands, bool least) {
  SmallVector<Limit> inputs =
      llvm::map_to_vector(operands, [&](Value operand) { return of(operand); });
  std::optional<Limit> all;
  for (AffineExpr result : map.getResults()) {
    Limit one = ofAffine(result, inputs, map.getNumDims());
    all = !all    ? one
          : least ? apply<arith::MinSIOp>(*all, one)
                  : apply<arith::MaxSIOp>(*all, one);
  }
  return all.value_or(Limit{ConstantIntRanges::maxRange(64)});
}

// A range is useless once an unsigned op sees a difference that may be
// negative, as in a convolution's output size. So the inputs are halved until
// each part has a good range, or is one point.
std::optional<int64_t> Limits::statedMaximum(Value formula) const {
  using Box = SmallVector<std::pair<int64_t, int64_t>, 2>;
  SetVector<Value> inputs;
  SmallVector<Operation *> ops;
  auto addInput = [&](Value value) {
    if (isa<BlockArgument>(value) || value.getDefiningOp<memref::DimOp>())
      inputs.insert(value);
  };
  addInput(formula);
  for (Operation *op : Formulas::opsOf(formula)) {
    if (isa<memref::DimOp>(op))
      continue;
    ops.push_back(op);
    llvm::for_each(op->getOperands(), addInput);
  }
  SmallVector<Box> work(1);
  for (Value input : inputs) {
    if (!statedBounds.contains(input))
      return std::nullopt;
    work[0].emplace_back(0, statedBounds.at(input));
  }

  constexpr unsigned maxBoxes = 1024;
  int64_t most = 0;
  for (unsigned boxes = 0; !work.empty(); ++boxes) {
    if (boxes == maxBoxes || inputs.empty())
      return std::nullopt;
    Box box = work.pop_back_val();
    DenseMap<Value, IntegerValueRange> ranges;
    for (auto [input, span] : llvm::zip(inputs, box)) {
      unsigned width = ConstantIntRanges::getStorageBitwidth(input.getType());
      ranges[input] = ConstantIntRanges::fromUnsigned(
          APInt(width, span.first), APInt(width, span.second));
    }
    for (Operation *op : ops) {
      ConstantIntRanges range = rangeOf(
          op, llvm::map_to_vector(op->getOperands(), [&](Value operand) {
            return ranges[operand];
          }));
      ranges[op->getResult(0)] = range;
    }
    const ConstantIntRanges &range = ranges[formula].getValue();
    if (range.smax().slt(impossibleSize)) {
      most = std::max(most, range.smax().getSExtValue());
      continue;
    }
    auto *widest = llvm::max_element(box, [](auto a, auto b) {
      return a.second - a.first < b.second - b.first;
    });
    if (range.smin().sge(impossibleSize) ||
        (widest->first == widest->second && range.getConstantValue()))
      continue;
    if (widest->first == widest->second)
      return std::nullopt;
    auto [low, high] = *widest;
    *widest = {low, low + (high - low) / 2};
    work.push_back(box);
    *widest = {widest->second + 1, high};
    work.push_back(box);
  }
  return most;
}
