// Linear expressions over the variables of a loop nest, and ranges of integers
// that such expressions bound.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_LINEARRANGE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_LINEARRANGE_H

#include "Builders/ArithWriter.h"

namespace berth::staging {

/// The number of an induction variable, or of a symbol: an index value that is
/// not a linear expression of others.
using VariableId = unsigned;
using NestExpr = LinearExpr<VariableId>;
using NestExprs = llvm::SmallVector<NestExpr, 2>;

enum class RangeEnd { Lower, Upper };
constexpr RangeEnd bothEnds[] = {RangeEnd::Lower, RangeEnd::Upper};

/// The integers from the greatest of `lower` to the least of `upper`, both
/// included. Dropping a bound can only make the range larger.
struct LinearRange {
  static LinearRange point(const NestExpr &value) { return {{value}, {value}}; }

  NestExprs &boundsAt(RangeEnd end) {
    return end == RangeEnd::Lower ? lower : upper;
  }
  const NestExprs &boundsAt(RangeEnd end) const {
    return end == RangeEnd::Lower ? lower : upper;
  }
  auto allBounds() const { return llvm::concat<const NestExpr>(lower, upper); }

  bool isPoint() const { return lower.size() == 1 && lower == upper; }
  /// The number of its integers, if that does not depend on the variables.
  std::optional<int64_t> exactCount() const;
  bool dependsOn(VariableId variable) const;
  void intersect(const LinearRange &other);
  bool operator==(const LinearRange &) const = default;

  NestExprs lower, upper;
};

// These write `arith` ops. `values` has the value of each variable.

mlir::Value writeExpr(ArithWriter &out, const NestExpr &expr,
                      llvm::ArrayRef<mlir::Value> values);
/// Writes the first integer of a range that has a lower bound.
mlir::Value writeBegin(ArithWriter &out, const LinearRange &range,
                       llvm::ArrayRef<mlir::Value> values);
/// Writes the integer after the last of a range that has an upper bound.
mlir::Value writeEnd(ArithWriter &out, const LinearRange &range,
                     llvm::ArrayRef<mlir::Value> values);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_LINEARRANGE_H
