// Writes size expressions as IR at the start of a function.

#ifndef BERTH_ANALYSIS_SIZES_SIZEMATERIALIZER_H
#define BERTH_ANALYSIS_SIZES_SIZEMATERIALIZER_H

#include "Analysis/Sizes/SizeExpr.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// Writes expressions over the arguments of one function, each subexpression
/// only once, so that equal expressions become the same value. It must not be
/// used after an op that it wrote has been erased.
class SizeMaterializer {
public:
  explicit SizeMaterializer(mlir::FunctionOpInterface function)
      : function(function) {}

  /// The value of `expr`, which dominates all of the function's own ops.
  mlir::Value materialize(SizeExpr expr);

  /// A builder whose ops come before the function's own, and after all
  /// expressions, even those that are materialized later.
  mlir::OpBuilder builderAfterSizes();

private:
  mlir::Value write(SizeExpr expr);

  mlir::FunctionOpInterface function;
  mlir::Operation *lastWritten = nullptr;
  llvm::DenseMap<SizeExpr, mlir::Value> values;
};

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_SIZEMATERIALIZER_H
