// Reads `arith` ops on indices as linear expressions.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_NESTEXPRREADER_H
#define BERTH_TRANSFORMS_AFFINESTAGING_NESTEXPRREADER_H

#include "Transforms/AffineStaging/LinearRange.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace berth::staging {

/// Each value that is not a linear expression of others becomes a variable.
/// Variables are numbered in the order in which they are met.
class NestExprReader {
public:
  /// Returns an expression for `value`. It has not overflowed.
  NestExpr read(mlir::Value value) { return read(value, /*depth=*/0); }
  /// Returns the range between the bounds of `loop`, whatever its step. The
  /// lower bound may be a maximum, and the upper one a minimum.
  LinearRange readRange(mlir::scf::ForOp loop);
  /// Returns the variable for a value that no op computes, such as an induction
  /// variable.
  VariableId variableOf(mlir::Value value);
  /// The value of each variable.
  llvm::ArrayRef<mlir::Value> values() const { return variables; }

private:
  NestExpr read(mlir::Value value, unsigned depth);
  std::optional<NestExpr> readDefiningOp(mlir::Value value, unsigned depth);

  llvm::SmallVector<mlir::Value> variables;
  llvm::DenseMap<mlir::Value, NestExpr> exprs;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_NESTEXPRREADER_H
