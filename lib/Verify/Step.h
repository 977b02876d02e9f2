// What running one op does to the state of a trace.

#ifndef BERTH_VERIFY_STEP_H
#define BERTH_VERIFY_STEP_H

#include "Verify/State.h"
#include "Verify/Trace.h"

namespace berth::verify {

struct Step {
  /// The states that may follow; none if the path ends.
  llvm::SmallVector<State, 1> states;
  std::optional<Mishap::Kind> mishap;
  bool reads = false;
  /// It writes all of the buffer and reads none of it.
  bool fills = false;
};

/// Runs `op` itself, apart from its regions and its jumps.
Step step(mlir::Operation *op, State state, Source source, const Uses &uses);

/// The outcome of `condition`, as `Role::True`, `False` or `None`.
Role outcomeOf(mlir::Value condition, const State &state);

/// The values that `op` may compute from an address or a condition among its
/// operands, and that are in turn an address or a condition.
mlir::ValueRange derivedBy(mlir::Operation *op);

} // namespace berth::verify

#endif // BERTH_VERIFY_STEP_H
