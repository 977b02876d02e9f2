// Shrinks a program and places it. Shrink knows only the load, and placement
// may need more, so this reads the real size and tries again a bounded number
// of times.

#ifndef BERTH_COMPILER_FIT_H
#define BERTH_COMPILER_FIT_H

#include "Plan/Plan.h"
#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

#include <functional>

namespace berth {

/// What a caller of `fit` asks beyond the program, and is told.
struct Fitting {
  bool wantsCurve = false;
  /// Is told the lowest load so far.
  std::function<void(int64_t)> onProgress;

  Plan plan;
  /// For the entry function, from the largest arena to the smallest.
  std::vector<CurvePoint> curve;
  /// Whether it fails because the arena or the scratchpad is too small.
  bool missesBudget = false;
};

mlir::LogicalResult fit(mlir::ModuleOp module, const CompileOptions &options,
                        Fitting &fitting);

} // namespace berth

#endif // BERTH_COMPILER_FIT_H
