#include "Placement/Analyse/SizeGrowth.h"

#include "Analysis/Sizes/ByteSize.h"

using namespace mlir;
using namespace berth;

/// The largest multiple that counts as small.
constexpr double maxSmallMultiple = 16;

namespace {
/// Bounds expressions by products of given factors, each of which serves once.
class FactorMatcher {
public:
  using UnusedFactors = SmallVector<SizeExpr, 2>;

  /// Returns a constant `c` such that `expr` is at most `c` times the factors
  /// that this takes out of `unused`, or none if it finds no such bound.
  std::optional<double> match(SizeExpr expr, UnusedFactors &unused) {
    if (auto *found = llvm::find(unused, expr); found != unused.end()) {
      unused.erase(found);
      return 1;
    }
    if (std::optional<int64_t> number = expr.asConstant())
      return std::abs(double(*number));
    if (!expr.op() || ++steps > maxSteps)
      return std::nullopt;
    // Each of these is at most its first operand.
    if (expr.is<arith::DivSIOp, arith::DivUIOp, arith::CeilDivSIOp,
                arith::CeilDivUIOp, arith::FloorDivSIOp, arith::ShRSIOp,
                arith::ShRUIOp, arith::RemSIOp, arith::RemUIOp,
                arith::IndexCastOp, arith::IndexCastUIOp>())
      return match(expr.operands()[0], unused);
    if (expr.is<arith::MulIOp>())
      return matchProduct(expr, unused);
    if (expr.is<arith::AddIOp, arith::SubIOp, arith::MaxSIOp, arith::MaxUIOp,
                arith::MinSIOp, arith::MinUIOp, arith::SelectOp>())
      return matchTerms(expr, unused);
    return std::nullopt;
  }

private:
  std::optional<double> matchProduct(SizeExpr expr, UnusedFactors &unused) {
    double product = 1;
    for (SizeExpr operand : expr.operands()) {
      std::optional<double> multiple = match(operand, unused);
      if (!multiple)
        return std::nullopt;
      product *= *multiple;
    }
    return product;
  }

  /// Matches an op that is at most the sum of its last two operands. Those may
  /// use the same factors, and a minimum needs a bound for only one of them.
  std::optional<double> matchTerms(SizeExpr expr, UnusedFactors &unused) {
    bool isMinimum = expr.is<arith::MinSIOp, arith::MinUIOp>();
    std::optional<double> total;
    UnusedFactors before = unused;
    for (SizeExpr term : expr.operands().take_back(2)) {
      UnusedFactors after = before;
      std::optional<double> multiple =
          term.asConstant() ? 0 : match(term, after);
      if (!multiple && !isMinimum)
        return std::nullopt;
      if (!multiple)
        continue;
      total = expr.is<arith::AddIOp>() ? total.value_or(0) + *multiple
                                       : std::max(total.value_or(0), *multiple);
      llvm::erase_if(unused, [&](SizeExpr factor) {
        return llvm::count(after, factor) < llvm::count(before, factor);
      });
    }
    return total;
  }

  /// An expression is a graph, and as a tree may be exponentially larger.
  static constexpr unsigned maxSteps = 256;
  unsigned steps = 0;
};
} // namespace

bool SizeGrowth::isBoundedBy(const SizeGrowth &other) const {
  FactorMatcher matcher;
  FactorMatcher::UnusedFactors unused = other.factors;
  auto constant = double(bytes);
  for (SizeExpr factor : factors) {
    std::optional<double> multiple = matcher.match(factor, unused);
    if (!multiple)
      return false;
    constant *= *multiple;
  }
  return constant <= maxSmallMultiple * double(other.bytes);
}

std::optional<SizeGrowth> berth::growthOf(Value argument, SizeAnalysis &sizes,
                                          const DataLayout &layout) {
  auto type = dyn_cast<MemRefType>(argument.getType());
  if (!type)
    return std::nullopt;
  SizeGrowth growth;
  SmallVector<int64_t> staticSizes;
  for (auto [dim, size] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(size))
      staticSizes.push_back(size);
    else if (SizeExpr exact = sizes.boundsOf({argument, int64_t(dim)}).exact)
      growth.factors.push_back(exact);
  }
  growth.bytes =
      staticBytes(MemRefType::get(staticSizes, type.getElementType()), layout)
          .value_or(0);
  return growth;
}
