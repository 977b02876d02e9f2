// The verifier's picture of a function's control flow.

#ifndef BERTH_VERIFY_CONTROL_H
#define BERTH_VERIFY_CONTROL_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth::verify {

/// Counts through the text of a function.
using Tick = unsigned;

/// The place before `op`, or the end of `block` if `op` is null.
struct Position {
  mlir::Block *block = nullptr;
  mlir::Operation *op = nullptr;

  static Position startOf(mlir::Block *block) {
    return {block, block->empty() ? nullptr : &block->front()};
  }
  static Position after(mlir::Operation *op) {
    return {op->getBlock(), op->getNextNode()};
  }
};

/// One way for control to go on.
struct Jump {
  Position to;
  /// The values that this jump defines anew.
  mlir::ValueRange defined;
  /// Pairs of an operand and the one of `defined` that receives it.
  llvm::SmallVector<std::pair<mlir::Value, mlir::Value>, 2> passed;
  /// If `condition` is set, the jump is taken just when it equals `when`.
  mlir::Value condition;
  bool when = false;
  /// The op whose regions it enters or leaves. Null for a branch.
  mlir::Operation *owner = nullptr;
  /// Whether it goes past an op that is not ordered, without entering it.
  bool skips = false;
};

class Control {
public:
  explicit Control(mlir::FunctionOpInterface function);

  mlir::FunctionOpInterface function() const { return root; }

  Tick at(Position position) const;
  Tick during(mlir::Operation *op) const { return ticks.at(op).first + 1; }
  /// The last tick of `op` and its regions.
  Tick endOf(mlir::Operation *op) const { return ticks.at(op).second; }

  /// Whether `op` runs its regions one at a time, in an order that it states.
  static bool isOrdered(mlir::Operation *op);
  /// The outermost op around `op` that does not, if any.
  mlir::Operation *unorderedParent(mlir::Operation *op) const;

  /// For an op with regions or the last op of a block. The regions of an op
  /// that is not ordered are taken to run any number of times, in any order;
  /// but that of an `async.execute` runs once.
  llvm::SmallVector<Jump, 2> jumpsFrom(mlir::Operation *op) const;
  /// Likewise for a block that has no terminator.
  llvm::SmallVector<Jump, 2> jumpsFromEnd(mlir::Block *block) const;

  /// Whether some path from `position` may use `value` as it is now. A use of a
  /// buffer counts as one of its arena.
  bool isLive(mlir::Value value, Position position) const;

  /// The branches that start a region with no way out. A path cannot be taken
  /// past the op around one, though that may not mention its buffer.
  llvm::ArrayRef<mlir::Operation *> deadEnds() const { return allDeadEnds; }

private:
  void number(mlir::Region &region, Tick &next);
  /// For each block, the last tick at which `value` is live in it.
  using LastTicks = llvm::SmallDenseMap<mlir::Block *, Tick, 2>;
  const LastTicks &lastTicks(mlir::Value value) const;

  mlir::FunctionOpInterface root;
  llvm::DenseMap<mlir::Operation *, std::pair<Tick, Tick>> ticks;
  llvm::DenseMap<mlir::Block *, Tick> ends;
  llvm::SmallVector<mlir::Operation *> allDeadEnds;
  mutable llvm::DenseMap<mlir::Value, LastTicks> liveness;
};

bool isTerminator(mlir::Operation *op);

/// Whether `op` is an `async.execute`, whose jumps pass buffers into
/// `async.value`s and out of them.
bool isExecute(mlir::Operation *op);

} // namespace berth::verify

#endif // BERTH_VERIFY_CONTROL_H
