// Proves where a task is waited for.
//
// One run of the task is followed forward along every path, with the set of its
// signals, until a wait on one of them. The set grows as a token joins a group
// or a later task depends on it, moves with the operands of branches, and goes
// through callees. Only ops that mention a signal are visited, and tasks that
// come to share their signals share the rest of the walk.

#ifndef BERTH_ANALYSIS_WAITS_H
#define BERTH_ANALYSIS_WAITS_H

#include "Analysis/Tasks.h"
#include "mlir/IR/SymbolTable.h"

#include <map>
#include <memory>

namespace berth {

/// How the paths from a running task end.
struct Completion {
  /// The ops after which the task is complete, and the branches on the way to
  /// them.
  llvm::SmallSetVector<mlir::Operation *, 2> waits = {};
  /// The blocks that control enters while the task runs.
  llvm::SmallPtrSet<mlir::Block *, 4> entered = {};
  /// The signals that are left if the function may return, or lose them all,
  /// before a wait.
  std::optional<ReturnedSignals> outlives;
};

class WaitFinder {
public:
  explicit WaitFinder(mlir::SymbolTableCollection &symbols)
      : symbols(symbols) {}

  /// Returns the completion of a task that has `signals` just after `op`. The
  /// reference lasts as long as this object.
  const Completion &after(mlir::Operation *op, Signals signals);

private:
  class WaitWalk;
  /// For each block, the ops at which a walk must stop, in their order.
  using StopLists =
      llvm::SmallDenseMap<mlir::Block *,
                          llvm::SmallVector<mlir::Operation *, 2>, 2>;
  using CacheKey = std::tuple<const void *, uint8_t, std::vector<const void *>>;

  static CacheKey keyOf(const void *place, const Signals &signals);
  const StopLists &stopsOf(mlir::Value signal);
  const StopLists &implicitStopsAround(mlir::Operation *op);
  /// Returns the completion from the start of `body` to the end of its op, or
  /// null for a recursive call.
  const Completion *within(mlir::Region &body, const Signals &signals);

  mlir::SymbolTableCollection &symbols;
  /// Keyed by the signal or, for implicit waits, by the function.
  std::map<const void *, StopLists> stops;
  std::map<CacheKey, std::shared_ptr<Completion>> known;
};

} // namespace berth

#endif // BERTH_ANALYSIS_WAITS_H
