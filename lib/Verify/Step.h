// What running one op does to the state of a trace.

#ifndef BERTH_VERIFY_STEP_H
#define BERTH_VERIFY_STEP_H

#include "Verify/Trace.h"
#include "Verify/TraceState.h"

namespace berth::verify {

/// The outcome of running one op in one state.
struct StepOutcome {
  /// The states that may follow; none if the path ends.
  llvm::SmallVector<TraceState, 1> states;
  std::optional<PathViolation::Kind> violation;
  bool reads = false;
  /// The op writes all of the buffer and reads none of it.
  bool overwrites = false;
};

/// Runs `op` itself, apart from its regions and its edges.
StepOutcome step(mlir::Operation *op, TraceState state, TraceSource source,
                 const UseModel &uses);

/// Returns the outcome of `condition`, as `ValueRole::True`, `False` or `None`.
ValueRole outcomeOf(mlir::Value condition, const TraceState &state);

/// Returns the values that `op` may compute from an address or a condition
/// among its operands, and that are in turn an address or a condition.
mlir::ValueRange derivedBy(mlir::Operation *op);

} // namespace berth::verify

#endif // BERTH_VERIFY_STEP_H
