// What is known on entry of each integer and each dimension in a function: a
// range of constants, a formula for it, or formulas that it lies between.
//
// Ranges come from each op's `InferIntRangeInterface`, and hold under overflow.
// The formulas around a value hold unless a size overflows 64 bits.

#ifndef BERTH_ANALYSIS_SIZES_LIMITS_H
#define BERTH_ANALYSIS_SIZES_LIMITS_H

#include "Analysis/FlowGraph.h"
#include "Analysis/Sizes/Formulas.h"
#include "Analysis/Sizes/SizeBounds.h"
#include "berth/Options.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace berth {

struct Limit {
  mlir::ConstantIntRanges range;
  /// Each may be null. If there is an exact formula, the others are that.
  mlir::Value exact = {}, lower = {}, upper = {};
};

/// An integer (dimension -1), or a dimension of a memref.
using Quantity = std::pair<mlir::Value, int64_t>;

/// What the callers of a function can work out about its results, by the
/// number of the result and the dimension.
struct ResultLimit {
  Formula formula;
  bool isExact = false;
};
using ResultLimits = std::map<std::pair<unsigned, int64_t>, ResultLimit>;
using LimitsOfCalls =
    llvm::DenseMap<mlir::Operation *, std::shared_ptr<ResultLimits>>;

class Limits {
public:
  /// Nothing is worked out before it is asked for. It is quickest to ask in the
  /// order of the text.
  Limits(const FlowGraph &graph, Formulas &formulas,
         llvm::ArrayRef<Bound> stated = {},
         const LimitsOfCalls &calls = noCalls);

  Limit of(Quantity quantity);
  Limit of(mlir::Value value) { return of({value, -1}); }
  /// The least or the greatest of the results of `map`.
  Limit ofMap(mlir::AffineMap map, mlir::ValueRange operands, bool least);

  /// The most that it can be, by its range or by the stated bounds.
  std::optional<int64_t> maximumOf(Quantity quantity);
  /// Takes it to be from 0 to `most`, from now on.
  void assume(Quantity quantity, int64_t most);

  ResultLimits ofResults();

  /// The most that a formula is as a size, if a bound is stated for all that it
  /// is made from. Where it wraps round to no possible size, it is left out.
  std::optional<int64_t> statedMaximum(mlir::Value formula) const;

private:
  using Sources = llvm::SmallVector<Quantity, 2>;

  static inline const LimitsOfCalls noCalls;

  Limit compute(Quantity quantity);
  Limit ofArgument(mlir::BlockArgument argument, int64_t dimension);
  Limit ofCall(mlir::OpResult result, int64_t dimension);
  std::optional<Limit> ofInductionVariable(mlir::BlockArgument argument);
  Limit ofJoin(Quantity quantity);
  Limit ofOp(mlir::Operation *op, llvm::ArrayRef<Limit> operands);
  void bracket(mlir::Operation *op, llvm::ArrayRef<Limit> operands,
               Limit &limit);
  Limit ofAffine(mlir::AffineExpr expression, llvm::ArrayRef<Limit> inputs,
                 unsigned numDimensions);
  template <typename Op>
  Limit apply(const Limit &a, const Limit &b) {
    mlir::Value zero = formulas.constant(0);
    mlir::OpBuilder builder(zero.getContext());
    mlir::OwningOpRef<Op> model =
        Op::create(builder, zero.getLoc(), zero, zero);
    return complete(ofOp(*model, {a, b}), zero.getType());
  }
  Limit join(const Limit &a, const Limit &b);
  Limit constant(int64_t number) { return of(formulas.constant(number)); }
  Limit complete(Limit limit, mlir::Type type);

  std::optional<Quantity> sameAs(Quantity quantity);
  /// The quantities of which it is always one; none if that is not known.
  Sources choicesOf(Quantity quantity);

  const FlowGraph &graph;
  Formulas &formulas;
  llvm::ArrayRef<Bound> stated;
  const LimitsOfCalls &calls;
  /// None while it is being worked out.
  llvm::DenseMap<Quantity, std::optional<Limit>> known;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value, 2>> incoming;
  /// The formulas for which a bound is stated.
  llvm::DenseMap<mlir::Value, int64_t> statedBounds;
  unsigned depth = 0;
};

/// Whether `number` is more than the extreme of a type, passed on.
inline bool isModest(const llvm::APInt &number) {
  constexpr int64_t limit = std::numeric_limits<int32_t>::max() - 1;
  return number.slt(limit) && number.sgt(-limit);
}

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_LIMITS_H
