#include "Transforms/AffineStaging/LinearRange.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

std::optional<int64_t> LinearRange::exactCount() const {
  if (lower.size() != 1 || upper.size() != 1)
    return std::nullopt;
  return (upper[0] - lower[0] + 1).asConstant();
}

bool LinearRange::dependsOn(VariableId variable) const {
  return llvm::any_of(allBounds(), [&](const NestExpr &bound) {
    return bound.coefficientOf(variable);
  });
}

void LinearRange::intersect(const LinearRange &other) {
  lower.append(other.lower);
  upper.append(other.upper);
}

Value staging::writeExpr(ArithWriter &out, const NestExpr &expr,
                         ArrayRef<Value> values) {
  IndexExpr overValues = expr.constant();
  for (auto [variable, coefficient] : expr.terms()) {
    assert(values[variable] && "a tile loop is written before its uses");
    overValues = overValues.plusMultiple(IndexExpr::variable(values[variable]),
                                         coefficient);
  }
  return writeIndex(out, overValues);
}

Value staging::writeBegin(ArithWriter &out, const LinearRange &range,
                          ArrayRef<Value> values) {
  assert(!range.lower.empty() && "the range has no lower bound");
  Value first = writeExpr(out, range.lower.front(), values);
  for (const NestExpr &bound : llvm::drop_begin(range.lower))
    first = out.max(first, writeExpr(out, bound, values));
  return first;
}

Value staging::writeEnd(ArithWriter &out, const LinearRange &range,
                        ArrayRef<Value> values) {
  assert(!range.upper.empty() && "the range has no upper bound");
  Value last = writeExpr(out, range.upper.front(), values);
  for (const NestExpr &bound : llvm::drop_begin(range.upper))
    last = out.min(last, writeExpr(out, bound, values));
  return out.add(last, out.index(1));
}
