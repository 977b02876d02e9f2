#include "Analysis/Sizes/Iterations.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

/// How many of `first`, `first + step` and so on are at most `last`.
static std::optional<int64_t>
countUp(const APInt &first, std::optional<int64_t> last, int64_t step) {
  if (!last || !isModest(first) || *last >= impossibleSize)
    return std::nullopt;
  return 1 + std::max<int64_t>(0, *last - first.getSExtValue()) /
                 std::max<int64_t>(1, step);
}

/// `value` as an argument of the loop's first region, plus a small constant.
static std::pair<BlockArgument, int64_t> traceCounter(Value value,
                                                      scf::WhileOp loop) {
  int64_t added = 0;
  while (true) {
    auto argument = dyn_cast<BlockArgument>(value);
    if (argument && argument.getOwner() == loop.getBeforeBody())
      return {argument, added};
    if (argument && argument.getOwner() == loop.getAfterBody()) {
      value = loop.getConditionOp().getArgs()[argument.getArgNumber()];
      continue;
    }
    auto sum = value.getDefiningOp<arith::AddIOp>();
    if (!sum)
      return {};
    bool isLeft = getConstantIntValue(sum.getLhs()).has_value();
    std::optional<int64_t> number =
        getConstantIntValue(sum.getOperand(!isLeft));
    if (number < 0 || number > std::numeric_limits<int16_t>::max())
      return {};
    added += *number;
    value = sum.getOperand(isLeft);
  }
}

/// The most times that `condition` holds.
static std::optional<int64_t> timesTrue(Value condition, scf::WhileOp loop,
                                        Limits &limits) {
  if (auto both = condition.getDefiningOp<arith::AndIOp>()) {
    std::optional<int64_t> a = timesTrue(both.getLhs(), loop, limits);
    std::optional<int64_t> b = timesTrue(both.getRhs(), loop, limits);
    return a && b ? std::min(a, b) : std::max(a, b);
  }
  using enum arith::CmpIPredicate;
  auto comparison = condition.getDefiningOp<arith::CmpIOp>();
  if (!comparison || llvm::is_contained({eq, ne}, comparison.getPredicate()))
    return std::nullopt;
  arith::CmpIPredicate predicate = comparison.getPredicate();
  bool isSwapped = llvm::is_contained({sgt, sge, ugt, uge}, predicate);
  Value end = comparison.getOperand(!isSwapped);
  auto [counter, ahead] = traceCounter(comparison.getOperand(isSwapped), loop);
  // A narrower counter could wrap round before it gets to a modest bound.
  if (!counter || !(end.getType().isIndex() || end.getType().isInteger(32) ||
                    end.getType().isInteger(64)))
    return std::nullopt;
  unsigned number = counter.getArgNumber();
  auto [next, step] = traceCounter(loop.getYieldOp().getOperand(number), loop);
  std::optional<int64_t> last = limits.maximumOf({end, -1});
  bool isUnsigned = llvm::is_contained({ult, ule, ugt, uge}, predicate);
  if (next != counter || step < 1 || !last || *last > INT32_MAX / 2 ||
      (isUnsigned && limits.of(end).range.smin().isNegative()))
    return std::nullopt;
  bool isStrict = llvm::is_contained({slt, sgt, ult, ugt}, predicate);
  return countUp(limits.of(loop.getInits()[number]).range.smin(),
                 *last - isStrict - ahead, step);
}

std::optional<int64_t> berth::maxIterationsOf(Region &body, Limits &limits) {
  Operation *op = body.getParentOp();
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    std::optional<int64_t> times =
        timesTrue(loop.getConditionOp().getCondition(), loop, limits);
    return times ? std::optional(*times + (&body == &loop.getBefore()))
                 : std::nullopt;
  }
  int64_t step = 0;
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    step = loop.getStepAsInt();
  else if (auto loop = dyn_cast<scf::ForOp>(op))
    step = limits.of(loop.getStep()).range.smin().trySExtValue().value_or(1);
  else
    return std::nullopt;
  Value variable = body.getArgument(0);
  return countUp(limits.of(variable).range.smin(),
                 limits.maximumOf({variable, -1}), step);
}
