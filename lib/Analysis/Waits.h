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
  /// The ops after which it is complete, and the branches on the way to them.
  llvm::SmallSetVector<mlir::Operation *, 2> waits = {};
  /// The blocks that control enters while it runs.
  llvm::SmallPtrSet<mlir::Block *, 4> entered = {};
  /// Set if its function may return, or lose all signals, before a wait.
  std::optional<ReturnedSignals> outlives;
};

class WaitFinder {
public:
  explicit WaitFinder(mlir::SymbolTableCollection &symbols)
      : symbols(symbols) {}

  /// The completion of a task that has `signals` just after `op`. The reference
  /// lasts as long as this object.
  const Completion &after(mlir::Operation *op, Signals signals);

private:
  class Walk;
  /// For each block, some of its ops in their order.
  using Stops = llvm::SmallDenseMap<mlir::Block *,
                                    llvm::SmallVector<mlir::Operation *, 2>, 2>;
  using Key = std::tuple<const void *, uint8_t, std::vector<const void *>>;

  static Key keyOf(const void *place, const Signals &signals);
  const Stops &stopsOf(mlir::Value signal);
  const Stops &implicitStopsAround(mlir::Operation *op);
  /// The completion from the start of `body`, up to the end of its op. Null for
  /// a recursive call.
  const Completion *within(mlir::Region &body, const Signals &signals);

  mlir::SymbolTableCollection &symbols;
  /// By the signal, or for implicit waits by the function.
  std::map<const void *, Stops> stops;
  std::map<Key, std::shared_ptr<Completion>> known;
};

} // namespace berth

#endif // BERTH_ANALYSIS_WAITS_H
