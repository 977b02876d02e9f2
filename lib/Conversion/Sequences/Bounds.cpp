#include "Conversion/Sequences/Bounds.h"

#include "Analysis/Sizes/Iterations.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

int64_t sequence::runsOf(Operation *op, const FlowGraph &graph,
                         Operation *start, Limits &limits) {
  int64_t runs = 1;
  for (; op->getBlock() != start->getBlock(); op = op->getParentOp()) {
    Region *region = op->getParentRegion();
    if (graph.mayRepeat(op, region))
      return many;
    if (region == start->getParentRegion())
      break;
    if (isRepetitive(*region))
      runs = times(runs, maxIterationsOf(*region, limits).value_or(many));
  }
  return runs;
}

namespace {
/// The length of the row that an op makes: that of `from`, if any, and `added`.
struct Growth {
  Value from;
  int64_t added = 0;
};
} // namespace

/// `number` as another value plus a constant; that value is null if it is not.
static Growth splitSum(Value number) {
  Operation *op = number.getDefiningOp();
  if (isa_and_nonnull<arith::AddIOp, arith::SubIOp>(op)) {
    if (std::optional<int64_t> right = getConstantIntValue(op->getOperand(1)))
      return {op->getOperand(0), isa<arith::AddIOp>(op) ? *right : -*right};
  } else if (auto apply = dyn_cast_if_present<affine::AffineApplyOp>(op);
             apply && op->getNumOperands() == 1) {
    AffineMap map = apply.getAffineMap();
    AffineExpr input = map.getNumDims()
                           ? getAffineDimExpr(0, op->getContext())
                           : getAffineSymbolExpr(0, op->getContext());
    if (auto rest = dyn_cast<AffineConstantExpr>(simplifyAffineExpr(
            map.getResult(0) - input, map.getNumDims(), map.getNumSymbols())))
      return {op->getOperand(0), rest.getValue()};
  }
  return {};
}

static Growth growthAt(Operation *op, const DenseSet<Value> &rows,
                       Limits &limits) {
  if (auto insert = dyn_cast<InsertOp>(op))
    return {insert.getSeq(), 1};
  if (auto erase = dyn_cast<EraseOp>(op))
    return {erase.getSeq(), -1};
  if (auto from = dyn_cast<FromTableOp>(op))
    return {Value(), most(limits, {from.getTable(), 0})};
  auto slots = dyn_cast<SlotsOp>(op);
  if (!slots)
    return {};
  // A program on memrefs inserts by making slots for one more.
  Growth sum = splitSum(slots.getLength());
  auto length =
      (sum.from ? sum.from : slots.getLength()).getDefiningOp<LengthOp>();
  if (length && rows.contains(length.getSeq()) && -many < sum.added &&
      sum.added < many)
    return {length.getSeq(), sum.added};
  return {Value(), most(limits, {slots.getLength(), -1})};
}

/// The longest way through the growths, unless a cycle gains.
static int64_t settledLength(const Family &family,
                             const DenseMap<Operation *, Growth> &growths) {
  constexpr int maxRounds = 32;
  DenseMap<Value, int64_t> lengths;
  int64_t longest = 0;
  for (int round = 0; round < maxRounds && longest < many; ++round) {
    bool grew = false;
    for (Value row : family.rows) {
      Growth growth = growths.lookup(row.getDefiningOp());
      int64_t length =
          std::max<int64_t>(0, plus(lengths.lookup(growth.from), growth.added));
      for (Value from : family.incoming.lookup(row))
        length = std::max(length, lengths.lookup(from));
      grew |= std::exchange(lengths[row], length) != length;
      longest = std::max(longest, length);
    }
    if (!grew)
      return longest;
  }
  return many;
}

LengthBound sequence::boundLength(const Family &family, const FlowGraph &graph,
                                  Operation *start, Limits &limits) {
  DenseSet<Value> rows(llvm::from_range, family.rows);
  DenseMap<Operation *, Growth> growths;
  LengthBound bound;
  int64_t first = 0, added = 0;
  for (Operation *op : family.ops) {
    Growth growth = growths[op] = growthAt(op, rows, limits);
    if (!growth.from)
      first = std::max(first, growth.added);
    else if (growth.added > 0)
      added =
          plus(added, times(growth.added, runsOf(op, graph, start, limits)));
    if (!bound.cause && plus(first, added) == many)
      bound.cause = op;
  }
  bound.length = std::min(plus(first, added), settledLength(family, growths));
  bound.isExact = first == 0;
  return bound;
}
