// The verifier's reading of asynchronous ops. A trace carries the tasks that
// are at work on its instance, and steps each through the ops on its path until
// one of them has waited for it.

#ifndef BERTH_VERIFY_TASKS_H
#define BERTH_VERIFY_TASKS_H

#include "Verify/Control.h"
#include "mlir/Interfaces/CallInterfaces.h"

#include <map>

namespace berth::verify {

class Uses;

/// One run of a task that has not been waited for.
struct Running {
  /// The tokens, groups and queues that are done only when it is. Sorted.
  llvm::SmallVector<mlir::Value, 2> handles;
  /// Whether it is ended by an `omp.taskwait`, by an OpenMP barrier, and by an
  /// `acc.wait`.
  bool isChild = false, isOfTeam = false, isQueued = false;
  /// While a trace is in the region of a task, that op. The region runs at some
  /// other time, so nothing in it bears on the tasks that were there before.
  mlir::Operation *pausedIn = nullptr;
  /// While its one handle is the result of a later op, that op. See
  /// `skipChain`.
  mlir::Operation *chainEnd = nullptr;
  /// The op that started it, for messages.
  mlir::Operation *task = nullptr;

  bool has(mlir::Value value) const {
    return llvm::is_contained(handles, value);
  }
  void add(mlir::ValueRange values);
  bool isImplicit() const { return isChild || isOfTeam || isQueued; }
  bool operator<(const Running &other) const;
  bool operator==(const Running &other) const {
    return !(*this < other) && !(other < *this);
  }
};
using RunningTasks = llvm::SmallVector<Running, 0>;

/// A task that still runs at a function's `exit`, in terms of that function.
struct LeftRunning {
  Running running;
  mlir::Operation *exit;
};

/// Whether values of this type are tokens, groups or `async.value`s.
bool isHandle(mlir::Type type);

/// The task that `op` is, as it starts. A plain call is none.
std::optional<Running> taskOf(mlir::Operation *op);

/// Drops the tokens that are not live, but for a function's arguments.
void dropDeadHandles(RunningTasks &tasks,
                     llvm::function_ref<bool(mlir::Value)> isLive);

/// Moves `tasks` along `jump`.
void takeJump(RunningTasks &tasks, const Jump &jump);

class Tasks {
public:
  explicit Tasks(const Uses &uses);

  /// Whether the module has any task.
  bool exist() const { return hasAny; }

  /// The ops of `function` that may end a task which they have no handle of.
  llvm::ArrayRef<mlir::Operation *>
  implicitWaitsIn(mlir::Operation *function) const;

  /// Where the one use of a token is by a later task of the same block, and so
  /// on, gives `running` the last token of that chain. Each buffer of a long
  /// chain would otherwise be traced through all the rest.
  Running skipChain(Running running) const;

  /// The users of `handle`, but for those that only add to it as a group.
  llvm::ArrayRef<mlir::Operation *> usersOf(mlir::Value handle) const;

  /// The tasks that a call leaves at work on its operand.
  RunningTasks startedOn(mlir::OpOperand &operand) const;

  /// Runs `op` itself, apart from its jumps: drops the tasks that it ends, and
  /// adds those that it is `starting`.
  void step(mlir::Operation *op, RunningTasks &tasks,
            llvm::ArrayRef<Running> starting) const;

private:
  /// What may become of `running` in a callee or in the region of a task: each
  /// way in which it may still run at the end.
  llvm::ArrayRef<LeftRunning> through(mlir::Region &body,
                                      const Running &running) const;
  void findImplicitWaits();
  RunningTasks afterOp(mlir::Operation *op, Running running) const;
  mlir::FunctionOpInterface calleeOf(mlir::Operation *op) const;

  const Uses &uses;
  bool hasAny = false;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<mlir::Operation *>>
      implicitWaits;
  mutable llvm::DenseMap<mlir::Value, mlir::Value> chainEnds;
  mutable std::map<const void *, llvm::SmallVector<mlir::Operation *, 2>> users;
  llvm::DenseMap<mlir::Operation *, const Control *> controls;
  mutable mlir::SymbolTableCollection symbols;
  mutable std::map<std::pair<mlir::Region *, Running>,
                   llvm::SmallVector<LeftRunning, 0>>
      passages;
  /// By the argument that they work on.
  mutable std::map<const void *, llvm::SmallVector<LeftRunning, 0>> started;
};

} // namespace berth::verify

#endif // BERTH_VERIFY_TASKS_H
