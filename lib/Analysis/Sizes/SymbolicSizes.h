// Compares sizes with each other, on memrefs and on tensors. It writes no IR.
//
// Each size is traced back to the values where its definitions end: arguments,
// loads, induction variables. Sums and products of those are then brought to a
// normal form, so `(n * 4) / 2` equals `n + n`. This assumes that no arithmetic
// on sizes overflows. An answer holds wherever both sizes are in scope.

#ifndef BERTH_ANALYSIS_SIZES_SYMBOLICSIZES_H
#define BERTH_ANALYSIS_SIZES_SYMBOLICSIZES_H

#include "Analysis/Sizes/SizeDefinitions.h"
#include "Analysis/Sizes/SizePolynomial.h"

#include <functional>

namespace berth {

/// What a client of `SymbolicSizes` knows beyond the ops. Each may be null.
struct SymbolicSizeHooks {
  /// The value in the callee that a result of a call always is, or null.
  std::function<mlir::Value(mlir::OpResult)> returnedValueOf = {};
  /// Whether an integer cannot be negative.
  std::function<bool(mlir::Value)> isNonNegative = {};
};

/// Construction takes constant time, and each size is traced once. A pass may
/// keep one while it adds ops, moves them and replaces values by equal ones,
/// but not after it has erased an op that was traced.
class SymbolicSizes {
public:
  explicit SymbolicSizes(mlir::MLIRContext *context,
                         SymbolicSizeHooks hooks = {});

  SizeContext &context() { return sizeContext; }

  /// The expression for `size`. Sizes that are proven equal have the same one.
  SizeExpr exprOf(ValueOrDim size);
  SizeExpr exprOfMixed(mlir::OpFoldResult size);

  bool areEqual(ValueOrDim a, ValueOrDim b) { return exprOf(a) == exprOf(b); }
  /// Whether two memrefs or tensors have a rank, and the same sizes.
  bool haveEqualShapes(mlir::Value a, mlir::Value b);
  /// Whether `size` is computed from constants and function arguments alone.
  bool isKnownOnEntry(ValueOrDim size);

  /// `size` as one symbol plus a constant, if it is.
  std::optional<std::pair<ValueOrDim, int64_t>>
  asSymbolPlusConstant(ValueOrDim size);

  /// The next three take any expression that is built from those of `exprOf`.
  std::optional<int64_t> constantValueOf(SizeExpr expr);
  /// The integer `k` for which `expr` is always `k * unit`.
  std::optional<int64_t> multipleOf(SizeExpr expr, SizeExpr unit);
  /// Whether `b - a` is a sum of products of numbers that are not negative.
  bool isAtMost(SizeExpr a, SizeExpr b);

  /// Takes `size` to be `expr` in all later questions.
  void assumeEqual(ValueOrDim size, SizeExpr expr);

private:
  SizeExpr trace(ValueOrDim size, const SizeDefinition &definition);
  SizeExpr traceJoin(ValueOrDim size);
  SizeExpr traceCallResult(ValueOrDim size);
  SizeExpr opaque(ValueOrDim size);
  /// `op` applied to `operands`, as the one expression for all equal to that.
  SizeExpr applyCanonically(mlir::Operation *op,
                            llvm::ArrayRef<SizeExpr> operands);
  SizeExpr canonicalize(SizeExpr expr);
  /// `expr` with `replacementOf` each symbol in its place.
  SizeExpr substitute(SizeExpr expr,
                      llvm::function_ref<SizeExpr(ValueOrDim)> replacementOf);

  struct NormalForm {
    /// Each variable is the `id` of a subexpression that is no sum or product.
    SizePolynomial polynomial;
    std::optional<ValueOrDim> symbol;
    bool isKnownOnEntry = false;
  };
  const NormalForm &normalFormOf(SizeExpr expr);
  std::optional<SizePolynomial> expand(SizeExpr expr);
  bool isNonNegative(const SizePolynomial &polynomial) const;

  SizeContext sizeContext;
  SizeDefinitions definitions;
  SymbolicSizeHooks hooks;
  /// The expressions found so far. An entry is null while it is being traced.
  llvm::DenseMap<ValueOrDim, SizeExpr> known;
  llvm::DenseMap<ValueOrDim, SizeExpr> assumed;
  /// By `SizeExpr::id`. A `std::map` keeps references to its entries valid.
  std::map<unsigned, NormalForm> normalForms;
  /// The first expression that had each type and polynomial.
  std::map<std::pair<const void *, SizePolynomial>, SizeExpr> representatives;
  llvm::DenseSet<unsigned> nonNegativeVariables;
  unsigned depth = 0;
};

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_SYMBOLICSIZES_H
