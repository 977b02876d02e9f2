#include "Placement/Growth.h"

#include "Analysis/Sizes/ByteSize.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace berth;

/// What counts as a small multiple.
constexpr double maxMultiple = 16;

namespace {
/// Bounds formulas by products of some factors, each of which serves once.
struct Bounding {
  using Factors = SmallVector<Value, 2>;

  /// A constant that `formula` is at most, times the factors that this takes
  /// out of `left`. None if there is no such bound.
  std::optional<double> take(Value formula, Factors &left) {
    if (auto *found = llvm::find(left, formula); found != left.end()) {
      left.erase(found);
      return 1;
    }
    if (std::optional<int64_t> number = getConstantIntValue(formula))
      return std::abs(double(*number));
    Operation *op = formula.getDefiningOp();
    if (!op || ++steps > maxSteps)
      return std::nullopt;
    if (isa<arith::DivSIOp, arith::DivUIOp, arith::CeilDivSIOp,
            arith::CeilDivUIOp, arith::FloorDivSIOp, arith::ShRSIOp,
            arith::ShRUIOp, arith::RemSIOp, arith::RemUIOp, arith::IndexCastOp,
            arith::IndexCastUIOp>(op))
      return take(op->getOperand(0), left);
    if (isa<arith::MulIOp>(op)) {
      std::optional<double> a = take(op->getOperand(0), left);
      std::optional<double> b = a ? take(op->getOperand(1), left) : a;
      return b ? std::optional(*a * *b) : b;
    }
    if (isa<arith::AddIOp, arith::SubIOp, arith::MaxSIOp, arith::MaxUIOp,
            arith::MinSIOp, arith::MinUIOp, arith::SelectOp>(op))
      return takeTerms(op, left);
    return std::nullopt;
  }

  /// As `take`, for an op that is at most the sum of its last two operands.
  std::optional<double> takeTerms(Operation *op, Factors &left) {
    bool isLeast = isa<arith::MinSIOp, arith::MinUIOp>(op);
    std::optional<double> sum;
    Factors before = left;
    for (Value term : op->getOperands().take_back(2)) {
      Factors own = before;
      std::optional<double> part =
          getConstantIntValue(term) ? 0 : take(term, own);
      if (!part && !isLeast)
        return std::nullopt;
      if (!part)
        continue;
      sum = isa<arith::AddIOp>(op) ? sum.value_or(0) + *part
                                   : std::max(sum.value_or(0), *part);
      llvm::erase_if(left, [&](Value factor) {
        return llvm::count(own, factor) < llvm::count(before, factor);
      });
    }
    return sum;
  }

  static constexpr unsigned maxSteps = 256;
  unsigned steps = 0;
};
} // namespace

std::optional<Growth> Growth::of(Value argument, Limits &limits,
                                 const DataLayout &layout) {
  auto type = dyn_cast<MemRefType>(argument.getType());
  if (!type)
    return std::nullopt;
  Growth growth;
  SmallVector<int64_t> fixed;
  for (auto [i, size] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(size))
      fixed.push_back(size);
    else if (Value exact = limits.of({argument, i}).exact)
      growth.factors.push_back(exact);
  }
  growth.bytes =
      staticBytes(MemRefType::get(fixed, type.getElementType()), layout)
          .value_or(0);
  return growth;
}

bool Growth::follows(const Growth &other) const {
  Bounding bounding;
  Bounding::Factors left = other.factors;
  auto size = double(bytes);
  for (Value factor : factors) {
    std::optional<double> multiple = bounding.take(factor, left);
    if (!multiple)
      return false;
    size *= *multiple;
  }
  return size <= maxMultiple * double(other.bytes);
}
