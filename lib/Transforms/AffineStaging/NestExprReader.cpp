#include "Transforms/AffineStaging/NestExprReader.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace berth::staging;

/// The longest chain of ops that is followed by recursion.
constexpr unsigned maxExprDepth = 64;
/// The most operands into which a minimum or a maximum is taken apart.
constexpr size_t maxMinMaxOperands = 8;

VariableId NestExprReader::variableOf(Value value) {
  auto [entry, isNew] =
      exprs.try_emplace(value, NestExpr::variable(variables.size()));
  if (isNew)
    variables.push_back(value);
  return entry->second.terms().front().first;
}

std::optional<NestExpr> NestExprReader::readDefiningOp(Value value,
                                                       unsigned depth) {
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return *constant;
  Operation *op = value.getDefiningOp();
  if (!isa_and_nonnull<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op) ||
      depth > maxExprDepth)
    return std::nullopt;
  NestExpr left = read(op->getOperand(0), depth + 1);
  NestExpr right = read(op->getOperand(1), depth + 1);
  if (isa<arith::AddIOp>(op))
    return left + right;
  if (isa<arith::SubIOp>(op))
    return left - right;
  if (std::optional<int64_t> factor = left.asConstant())
    return right * *factor;
  if (std::optional<int64_t> factor = right.asConstant())
    return left * *factor;
  return std::nullopt;
}

NestExpr NestExprReader::read(Value value, unsigned depth) {
  if (auto found = exprs.find(value); found != exprs.end())
    return found->second;
  std::optional<NestExpr> expr = readDefiningOp(value, depth);
  if (!expr || expr->hasOverflowed())
    return NestExpr::variable(variableOf(value));
  return exprs[value] = *expr;
}

/// Returns the leaves of the tree of `Op`s that computes `root`.
template <typename Op>
static SmallVector<Value> leavesOf(Value root) {
  SmallVector<Value> leaves{root};
  for (size_t i = 0; i < leaves.size() && leaves.size() < maxMinMaxOperands;) {
    if (auto op = leaves[i].getDefiningOp<Op>()) {
      leaves[i] = op.getLhs();
      leaves.push_back(op.getRhs());
    } else {
      ++i;
    }
  }
  return leaves;
}

LinearRange NestExprReader::readRange(scf::ForOp loop) {
  LinearRange range;
  for (Value begin : leavesOf<arith::MaxSIOp>(loop.getLowerBound()))
    range.lower.push_back(read(begin));
  for (Value end : leavesOf<arith::MinSIOp>(loop.getUpperBound()))
    range.upper.push_back(read(end) - 1);
  return range;
}
