// What the caller of the pipeline asks for beyond the program, and is given.

#ifndef BERTH_COMPILER_OUTCOME_H
#define BERTH_COMPILER_OUTCOME_H

#include "Plan/Plan.h"
#include "Verify/Verify.h"

namespace berth {

struct PlanningOutcome {
  //===- Set by the caller ------------------------------------------------===//

  bool wantsCurve = false;
  bool wantsUnplanned = false;
  /// Called now and then with the lowest max load so far.
  std::function<void(int64_t)> onProgress;

  //===- Set by the passes ------------------------------------------------===//

  Plan plan;
  /// The entry function's trades, from the largest arena to the smallest.
  std::vector<CurvePoint> curve;
  /// The program on memrefs as it was before it was shrunk, staged and placed.
  mlir::OwningOpRef<mlir::ModuleOp> unplanned;
  VerifyResult verdict;
  /// Whether the pipeline failed because the budget or the scratchpad is too
  /// small.
  bool missesBudget = false;
};

} // namespace berth

#endif // BERTH_COMPILER_OUTCOME_H
