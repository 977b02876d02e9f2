// Which ops start asynchronous work, and which ops wait for it.
//
// A *task* is an op whose work on memory may go on after the op has returned,
// in any of the dialects `async`, `omp`, `acc`, `gpu` and `nvgpu`.

#ifndef BERTH_ANALYSIS_TASKS_H
#define BERTH_ANALYSIS_TASKS_H

#include "mlir/Interfaces/CallInterfaces.h"

namespace berth {

/// The waits that end a task without naming it, as a set of bits.
enum ImplicitWaits : uint8_t {
  /// An `omp.taskwait`, which ends the children of the current task.
  OmpTaskwait = 1,
  /// An OpenMP barrier, or the end of a parallel region or a task group.
  OmpBarrier = 2,
  /// An `acc.wait` on all queues.
  AccWait = 4,
};

/// The *signals* of one run of a task: all the ways to wait for it. Any one of
/// them is enough.
struct Signals {
  /// Tokens, groups, `async.value`s and the numbers of OpenACC queues.
  llvm::SmallVector<mlir::Value, 2> values;
  /// A set of `ImplicitWaits`.
  uint8_t implicit = 0;

  bool empty() const { return values.empty() && !implicit; }
  bool has(mlir::Value value) const {
    return llvm::is_contained(values, value);
  }
  void add(mlir::Value value) {
    if (!has(value))
      values.push_back(value);
  }
  bool includes(const Signals &other) const;
};

/// The signals of a task that still runs when its function returns, in terms of
/// that function's signature. With none, nothing can wait for the task.
struct ReturnedSignals {
  llvm::SmallVector<unsigned, 1> arguments, results;
  uint8_t implicit = 0;

  /// Returns the same signals, as the caller sees them after `call`.
  Signals after(mlir::CallOpInterface call) const;
  bool operator==(const ReturnedSignals &) const = default;
};

/// Whether values of this type are tokens, groups or `async.value`s.
bool isSignal(mlir::Type type);

/// Returns the signals of the task that `op` starts, or none if it is no task.
/// A plain call is none: its summary has the tasks of its callee.
std::optional<Signals> signalsOf(mlir::Operation *op);

inline bool isTask(mlir::Operation *op) { return signalsOf(op).has_value(); }

/// Whether `op` is a task that runs its one region exactly once.
bool runsOnce(mlir::Operation *op);

/// Returns the tasks that a call of an external function may leave at work on
/// its arguments: one for each signal that it takes or returns.
llvm::SmallVector<ReturnedSignals, 0>
tasksOfExternal(mlir::CallOpInterface call);

/// Whether `op` may be a wait that names no task.
bool isImplicitWait(mlir::Operation *op);

/// Whether the task that has `signals` is complete once `op` has run. Regions
/// and callees are not looked into.
bool endsTask(mlir::Operation *op, const Signals &signals);

/// Returns the values that become signals of that task when `op` runs: the
/// group that a token joins, or the tokens of a task that depends on it.
mlir::ValueRange signalsAddedBy(mlir::Operation *op, const Signals &signals);

/// Returns what remains of the signals of a task, which runs at `inner`, after
/// the unordered op around `inner`; or none if the task is complete by then.
std::optional<Signals> signalsAfterParentOf(mlir::Operation *inner,
                                            Signals signals);

/// Whether `op` gives its memrefs to a runtime that knows them by their
/// addresses until it is told otherwise, perhaps by another function.
bool registersMemory(mlir::Operation *op);

/// Returns the `async.value` whose contents `output` is, as a result of `op` or
/// an argument of its region; or else null.
mlir::Value awaitedAs(mlir::Operation *op, mlir::Value output);

/// Whether `use` is yielded as an `async.value` whose contents `contentsOf`
/// knows.
bool isOnlyAwaited(mlir::OpOperand &use);

/// Returns what the `async.execute` that makes `value` yields as it; null
/// unless `value` is an `async.value` that is only awaited, in its own
/// function.
mlir::Value contentsOf(mlir::Value value);

/// Whether `op` suspends a lowered coroutine, whose function then returns and
/// is resumed later.
bool suspends(mlir::Operation *op);

} // namespace berth

#endif // BERTH_ANALYSIS_TASKS_H
