// The verifier's reading of asynchronous ops. A trace carries the tasks that
// are at work on its instance, and steps each through the ops on its path until
// one of them has waited for it.

#ifndef BERTH_VERIFY_TASKMODEL_H
#define BERTH_VERIFY_TASKMODEL_H

#include "Verify/ControlFlow.h"
#include "mlir/Interfaces/CallInterfaces.h"

#include <map>

namespace berth::verify {

class UseModel;

/// One run of a task that has not been waited for.
struct RunningTask {
  /// The tokens, groups and queues that are done only when it is. Sorted.
  llvm::SmallVector<mlir::Value, 2> handles;
  /// Whether it is ended by an `omp.taskwait`, by an OpenMP barrier, and by an
  /// `acc.wait`.
  bool isChild = false, isOfTeam = false, isQueued = false;
  /// The task whose region the trace is in, if any. The region runs at some
  /// other time, so nothing in it bears on the tasks that were there before.
  mlir::Operation *pausedIn = nullptr;
  /// The later op whose result is the one handle, after `skipChain`.
  mlir::Operation *chainEnd = nullptr;
  /// The op that started it, for messages.
  mlir::Operation *task = nullptr;

  bool has(mlir::Value value) const {
    return llvm::is_contained(handles, value);
  }
  void add(mlir::ValueRange values);
  bool isImplicit() const { return isChild || isOfTeam || isQueued; }
  bool operator<(const RunningTask &other) const;
  bool operator==(const RunningTask &other) const {
    return !(*this < other) && !(other < *this);
  }
};
using RunningTasks = llvm::SmallVector<RunningTask, 0>;

/// A task that still runs at a function's `exit`, in terms of that function.
struct TaskAtExit {
  RunningTask running;
  mlir::Operation *exit;
};

/// Whether values of this type are tokens, groups or `async.value`s.
bool isHandle(mlir::Type type);

/// Returns the task that `op` starts, if any. A plain call starts none.
std::optional<RunningTask> taskOf(mlir::Operation *op);

/// Drops the tokens that are not live, but for a function's arguments.
void dropDeadHandles(RunningTasks &tasks,
                     llvm::function_ref<bool(mlir::Value)> isLive);

/// Moves `tasks` along `edge`.
void followEdge(RunningTasks &tasks, const ControlEdge &edge);

class TaskModel {
public:
  explicit TaskModel(const UseModel &uses);

  /// Whether the module has any task.
  bool exist() const { return hasAny; }

  /// Returns the ops of `function` that may end a task which they have no
  /// handle of.
  llvm::ArrayRef<mlir::Operation *>
  implicitWaitsIn(mlir::Operation *function) const;

  /// Where the one use of a token is by a later task of the same block, and so
  /// on, gives `running` the last token of that chain. Each buffer of a long
  /// chain would otherwise be traced through all the rest.
  RunningTask skipChain(RunningTask running) const;

  /// Returns the users of `handle`, but for those that only add to it as a
  /// group.
  llvm::ArrayRef<mlir::Operation *> usersOf(mlir::Value handle) const;

  /// Returns the tasks that a call leaves at work on its operand.
  RunningTasks startedOn(mlir::OpOperand &operand) const;

  /// Runs `op` itself, apart from its edges: drops the tasks that it ends, and
  /// adds those that it is `starting`.
  void step(mlir::Operation *op, RunningTasks &tasks,
            llvm::ArrayRef<RunningTask> starting) const;

private:
  /// Returns each state in which `running` may still run at the end of `body`,
  /// which is a callee's or a task's.
  llvm::ArrayRef<TaskAtExit> through(mlir::Region &body,
                                     const RunningTask &running) const;
  void findImplicitWaits();
  RunningTasks afterOp(mlir::Operation *op, RunningTask running) const;
  mlir::FunctionOpInterface calleeOf(mlir::Operation *op) const;

  const UseModel &uses;
  bool hasAny = false;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<mlir::Operation *>>
      implicitWaits;
  mutable llvm::DenseMap<mlir::Value, mlir::Value> chainEnds;
  mutable std::map<const void *, llvm::SmallVector<mlir::Operation *, 2>> users;
  llvm::DenseMap<mlir::Operation *, const ControlFlow *> controls;
  mutable mlir::SymbolTableCollection symbols;
  mutable std::map<std::pair<mlir::Region *, RunningTask>,
                   llvm::SmallVector<TaskAtExit, 0>>
      passages;
  /// The tasks that each function leaves running, by the argument that they
  /// work on.
  mutable std::map<const void *, llvm::SmallVector<TaskAtExit, 0>> started;
};

} // namespace berth::verify

#endif // BERTH_VERIFY_TASKMODEL_H
