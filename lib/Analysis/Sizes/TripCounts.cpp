#include "Analysis/Sizes/TripCounts.h"

#include "Analysis/FlowGraph.h"
#include "Analysis/Sizes/ByteSize.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;
using namespace berth;

/// Whether a counter of `type` cannot wrap around before an informative bound.
static bool isCounterType(Type type) {
  return type.isIndex() || type.isInteger(32) || type.isInteger(64);
}

static bool isCountable(scf::ForOp loop) {
  return !loop.getUnsignedCmp() &&
         isCounterType(loop.getInductionVar().getType());
}

/// The number of steps from `first` up to `end`; null if any of the three is.
static SizeExpr countSteps(SizeExpr first, SizeExpr end, SizeExpr step) {
  if (!first || !end || !step)
    return {};
  SizeContext &context = first.context();
  SizeExpr zero = context.constant(0), one = context.constant(1);
  for (SizeExpr *part : {&first, &end, &step})
    if (!part->type().isIndex())
      *part = context.make<arith::IndexCastOp>(zero.type(), *part);
  SizeExpr stride = signedMax(step, one);
  SizeExpr span = signedMax(end - first, zero);
  return context.make<arith::DivUIOp>(span + (stride - one), stride);
}

SizeExpr berth::tripCountOf(scf::ForOp loop, SizeAnalysis &sizes) {
  if (!isCountable(loop))
    return {};
  // The order of the questions decides that of the ops that are materialized.
  SizeExpr first = sizes.boundsOf(loop.getLowerBound()).exact;
  SizeExpr end = sizes.boundsOf(loop.getUpperBound()).exact;
  return countSteps(first, end, sizes.boundsOf(loop.getStep()).exact);
}

SizeExpr berth::maxTripCountOf(scf::ForOp loop, SizeAnalysis &sizes) {
  if (!isCountable(loop))
    return {};
  SizeExpr first = sizes.boundsOf(loop.getLowerBound()).lower;
  SizeExpr end = sizes.boundsOf(loop.getUpperBound()).upper;
  return countSteps(first, end, sizes.boundsOf(loop.getStep()).lower);
}

bool berth::haveEqualTripCounts(scf::ForOp a, scf::ForOp b,
                                SizeAnalysis &sizes) {
  if (!isCountable(a) || !isCountable(b))
    return false;
  if (isEqualConstantIntOrValue(a.getLowerBound(), b.getLowerBound()) &&
      isEqualConstantIntOrValue(a.getUpperBound(), b.getUpperBound()) &&
      isEqualConstantIntOrValue(a.getStep(), b.getStep()))
    return true;
  SizeExpr count = tripCountOf(a, sizes);
  return count && count == tripCountOf(b, sizes);
}

/// How many of `first`, `first + step` and so on are at most `last`; at
/// least 1.
static std::optional<int64_t>
countValuesUpTo(const APInt &first, std::optional<int64_t> last, int64_t step) {
  if (!last || !isInformativeBound(first) || *last >= impossibleSize)
    return std::nullopt;
  return 1 + std::max<int64_t>(0, *last - first.getSExtValue()) /
                 std::max<int64_t>(1, step);
}

namespace {
/// An argument of the first region of an `scf.while`, plus a constant.
struct WhileCounter {
  BlockArgument argument;
  int64_t offset = 0;
};
} // namespace

/// `value` as a counter of `loop`, if only small constants are added to one.
static std::optional<WhileCounter> asWhileCounter(Value value,
                                                  scf::WhileOp loop) {
  int64_t offset = 0;
  while (true) {
    auto argument = dyn_cast<BlockArgument>(value);
    if (argument && argument.getOwner() == loop.getBeforeBody())
      return WhileCounter{argument, offset};
    if (argument && argument.getOwner() == loop.getAfterBody()) {
      value = loop.getConditionOp().getArgs()[argument.getArgNumber()];
      continue;
    }
    auto sum = value.getDefiningOp<arith::AddIOp>();
    if (!sum)
      return std::nullopt;
    value = sum.getLhs();
    Value increment = sum.getRhs();
    if (getConstantIntValue(value))
      std::swap(value, increment);
    std::optional<int64_t> number = getConstantIntValue(increment);
    if (!number || *number < 0 || *number > std::numeric_limits<int16_t>::max())
      return std::nullopt;
    offset += *number;
  }
}

/// A bound on how often `condition` holds in one run of `loop`.
static std::optional<int64_t> maxTimesTrue(Value condition, scf::WhileOp loop,
                                           SizeAnalysis &sizes) {
  if (auto both = condition.getDefiningOp<arith::AndIOp>()) {
    std::optional<int64_t> a = maxTimesTrue(both.getLhs(), loop, sizes);
    std::optional<int64_t> b = maxTimesTrue(both.getRhs(), loop, sizes);
    if (a && b)
      return std::min(*a, *b);
    return a ? a : b;
  }
  using enum arith::CmpIPredicate;
  auto comparison = condition.getDefiningOp<arith::CmpIOp>();
  if (!comparison || llvm::is_contained({eq, ne}, comparison.getPredicate()))
    return std::nullopt;
  arith::CmpIPredicate predicate = comparison.getPredicate();
  Value tested = comparison.getLhs(), end = comparison.getRhs();
  if (llvm::is_contained({sgt, sge, ugt, uge}, predicate))
    std::swap(tested, end);
  std::optional<WhileCounter> counter = asWhileCounter(tested, loop);
  if (!counter || !isCounterType(end.getType()))
    return std::nullopt;

  unsigned number = counter->argument.getArgNumber();
  std::optional<WhileCounter> next =
      asWhileCounter(loop.getYieldOp().getOperand(number), loop);
  if (!next || next->argument != counter->argument || next->offset < 1)
    return std::nullopt;
  std::optional<int64_t> last = sizes.maximumOf(end);
  if (!last || *last > INT32_MAX / 2)
    return std::nullopt;
  if (llvm::is_contained({ult, ule, ugt, uge}, predicate) &&
      sizes.boundsOf(end).range.smin().isNegative())
    return std::nullopt;
  bool isStrict = llvm::is_contained({slt, sgt, ult, ugt}, predicate);
  return countValuesUpTo(sizes.boundsOf(loop.getInits()[number]).range.smin(),
                         *last - isStrict - counter->offset, next->offset);
}

std::optional<int64_t> berth::constantMaxTripCountOf(Region &body,
                                                     SizeAnalysis &sizes) {
  Operation *op = body.getParentOp();
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    std::optional<int64_t> times =
        maxTimesTrue(loop.getConditionOp().getCondition(), loop, sizes);
    // The first region runs once more, to find the condition false.
    if (times && &body == &loop.getBefore())
      ++*times;
    return times;
  }
  int64_t step = 0;
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    step = loop.getStepAsInt();
  else if (auto loop = dyn_cast<scf::ForOp>(op))
    step =
        sizes.boundsOf(loop.getStep()).range.smin().trySExtValue().value_or(1);
  else
    return std::nullopt;
  Value variable = body.getArgument(0);
  APInt first = sizes.boundsOf(variable).range.smin();
  return countValuesUpTo(first, sizes.maximumOf(variable), step);
}

namespace {
/// The control flow between an op and a block that dominates it.
struct EnclosingLoops {
  /// The regions that repeat, innermost first.
  SmallVector<Region *> bodies;
  /// Whether a branch may skip the op.
  bool isConditional = false;
};
} // namespace

/// There are none if `op` is in a cycle of blocks, or in an unordered region.
static std::optional<EnclosingLoops>
enclosingLoopsOf(Operation *op, Block *block, const FlowGraph &graph) {
  EnclosingLoops loops;
  for (; op->getBlock() != block; op = op->getParentOp()) {
    Region *region = op->getParentRegion();
    if (graph.mayRepeat(op, region))
      return std::nullopt;
    if (region == block->getParent()) {
      loops.isConditional = true;
      break;
    }
    if (!graph.isSequential(op->getParentOp()))
      return std::nullopt;
    if (isRepetitive(*region))
      loops.bodies.push_back(region);
    else
      loops.isConditional = true;
  }
  return loops;
}

ExecutionCount berth::executionCountOf(Operation *op, Block *block,
                                       const FlowGraph &graph,
                                       SizeAnalysis &sizes) {
  std::optional<EnclosingLoops> loops = enclosingLoopsOf(op, block, graph);
  if (!loops)
    return {};
  ExecutionCount count{sizes.context().constant(1), !loops->isConditional};
  for (Region *body : loops->bodies) {
    auto loop = dyn_cast<scf::ForOp>(body->getParentOp());
    SizeExpr trips = loop ? tripCountOf(loop, sizes) : SizeExpr();
    count.isExact &= bool(trips);
    if (!trips && loop)
      trips = maxTripCountOf(loop, sizes);
    if (!trips) {
      std::optional<int64_t> maximum = constantMaxTripCountOf(*body, sizes);
      if (!maximum)
        return {};
      trips = sizes.context().constant(*maximum);
    }
    count.upper = count.upper * trips;
  }
  return count;
}

std::optional<int64_t> berth::constantMaxExecutionsOf(Operation *op,
                                                      Block *block,
                                                      const FlowGraph &graph,
                                                      SizeAnalysis &sizes) {
  std::optional<EnclosingLoops> loops = enclosingLoopsOf(op, block, graph);
  if (!loops)
    return std::nullopt;
  uint64_t count = 1;
  for (Region *body : loops->bodies) {
    std::optional<int64_t> trips = constantMaxTripCountOf(*body, sizes);
    if (!trips)
      return std::nullopt;
    count = llvm::SaturatingMultiply<uint64_t>(count, *trips);
  }
  return std::min<uint64_t>(count, maxBytes);
}

std::optional<SmallVector<ConstantInduction>>
berth::constantInductionsOf(Operation *op) {
  SmallVector<ConstantInduction> inductions;
  auto add = [&](Value variable, std::optional<int64_t> first,
                 std::optional<int64_t> end, std::optional<int64_t> step) {
    if (!variable.getType().isIndex() || !first || !end || !step ||
        *step <= 0 || *first < 0 || *end <= *first)
      return false;
    inductions.push_back({variable, *first, *step,
                          llvm::divideCeilSigned(*end - *first, *step)});
    return true;
  };

  if (auto loop = dyn_cast<affine::AffineParallelOp>(op)) {
    auto constantOf = [](AffineMap map) -> std::optional<int64_t> {
      if (!map.isSingleConstant())
        return std::nullopt;
      return map.getSingleConstantResult();
    };
    for (unsigned i : llvm::seq(loop.getNumDims()))
      if (!add(loop.getIVs()[i], constantOf(loop.getLowerBoundMap(i)),
               constantOf(loop.getUpperBoundMap(i)), loop.getSteps()[i]))
        return std::nullopt;
    return inductions;
  }
  if (!isa<scf::ForOp, scf::ParallelOp, scf::ForallOp, affine::AffineForOp>(op))
    return std::nullopt;
  auto loop = cast<LoopLikeOpInterface>(op);
  auto variables = loop.getLoopInductionVars();
  auto firsts = loop.getLoopLowerBounds(), ends = loop.getLoopUpperBounds(),
       steps = loop.getLoopSteps();
  if (!variables || !firsts || !ends || !steps)
    return std::nullopt;
  for (auto [variable, first, end, step] :
       llvm::zip(*variables, *firsts, *ends, *steps))
    if (!add(variable, getConstantIntValue(first), getConstantIntValue(end),
             getConstantIntValue(step)))
      return std::nullopt;
  return inductions;
}
