// Bounds each integer and each dimension in a function, by constants and by
// expressions over the function's arguments. It writes no IR.
//
// Nothing is computed before it is asked for, and each size only once, so all
// questions together take linear time. Ask in the order of the text: a chain of
// more than 400 ops that were not asked about before is not followed.

#ifndef BERTH_ANALYSIS_SIZES_SIZEANALYSIS_H
#define BERTH_ANALYSIS_SIZES_SIZEANALYSIS_H

#include "Analysis/Sizes/SizeBounds.h"
#include "Analysis/Sizes/SizeDefinitions.h"
#include "berth/Options.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <memory>

namespace berth {

/// What the callers of a function can compute about the sizes that it returns.
/// It is valid as long as that function, and outlives the analysis.
struct ResultSizes {
  struct UpperBound {
    /// An expression over the arguments of the function.
    SizeExpr expr;
    bool isExact = false;
  };

  /// The entries, by the number of the result and its dimension or -1.
  std::map<std::pair<unsigned, int64_t>, UpperBound> entries;
  std::shared_ptr<SizeContext> context;
};

/// The `ResultSizes` of the callee of each call.
using CallResultSizes =
    llvm::DenseMap<mlir::Operation *, std::shared_ptr<ResultSizes>>;

/// It must not be used after an op that it has seen is erased.
class SizeAnalysis {
public:
  /// `stated` has the user's bounds on the arguments. `calls` may be null.
  explicit SizeAnalysis(mlir::FunctionOpInterface function,
                        llvm::ArrayRef<Bound> stated = {},
                        const CallResultSizes *calls = nullptr);

  /// The context of all expressions that this gives.
  SizeContext &context() const { return *sharedContext; }

  SizeBounds boundsOf(ValueOrDim size);
  /// The bounds of an expression whose symbols are sizes in the function.
  SizeBounds boundsOf(SizeExpr expr);
  /// The bounds of the least or the greatest result of `map`.
  SizeBounds boundsOfMin(mlir::AffineMap map, mlir::ValueRange operands);
  SizeBounds boundsOfMax(mlir::AffineMap map, mlir::ValueRange operands);

  /// A constant that the size is at most, by the stated bounds or its range.
  std::optional<int64_t> maximumOf(ValueOrDim size);
  std::optional<int64_t> maximumOf(SizeExpr expr);
  /// The greatest value of `expr` as a size, if a bound is stated for each of
  /// its symbols. Values that wrap around to an impossible size are left out.
  std::optional<int64_t> statedMaximumOf(SizeExpr expr);
  /// The value of `expr` when each symbol is its stated bound, or else 64.
  int64_t typicalValueOf(SizeExpr expr);

  /// Takes `size` to be from 0 to `maximum` in all later questions.
  void assumeAtMost(ValueOrDim size, int64_t maximum);

  /// The bounds of the indices and dynamic dimensions that are returned.
  std::shared_ptr<ResultSizes> summarizeResults();

private:
  SizeBounds computeBounds(ValueOrDim size);
  SizeBounds boundArgument(ValueOrDim argument);
  SizeBounds boundCallResult(ValueOrDim result, const ResultSizes &callee);
  std::optional<SizeBounds>
  boundInductionVariable(mlir::BlockArgument variable);
  SizeBounds boundJoin(ValueOrDim size);
  SizeBounds boundBetween(ValueOrDim size, SizeExpr lower, SizeExpr upper);
  /// The bounds of `expr`, of any context, given those of its symbols.
  SizeBounds evaluate(SizeExpr expr,
                      llvm::function_ref<SizeBounds(ValueOrDim)> boundSymbol);
  std::optional<int64_t> maximumWithin(const SizeBounds &bounds);

  mlir::FunctionOpInterface function;
  llvm::SmallVector<Bound> stated;
  const CallResultSizes *calls;
  std::shared_ptr<SizeContext> sharedContext;
  SizeDefinitions definitions;
  /// The bounds found so far. An entry is empty while it is being computed.
  llvm::DenseMap<ValueOrDim, std::optional<SizeBounds>> known;
  /// The stated bound of each argument that has one and has been reached.
  llvm::DenseMap<ValueOrDim, int64_t> statedBounds;
  llvm::DenseMap<SizeExpr, std::optional<int64_t>> statedMaxima;
  llvm::DenseMap<SizeExpr, int64_t> typicalValues;
  unsigned depth = 0;
};

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_SIZEANALYSIS_H
