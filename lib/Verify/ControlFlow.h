// The verifier's model of a function's control flow.

#ifndef BERTH_VERIFY_CONTROLFLOW_H
#define BERTH_VERIFY_CONTROLFLOW_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth::verify {

/// The number of a program point, counted through the text of a function.
using PointIndex = unsigned;

/// A program point: before `op`, or at or the end of `block` if `op` is null.
struct BlockPoint {
  mlir::Block *block = nullptr;
  mlir::Operation *op = nullptr;

  static BlockPoint startOf(mlir::Block *block) {
    return {block, block->empty() ? nullptr : &block->front()};
  }
  static BlockPoint after(mlir::Operation *op) {
    return {op->getBlock(), op->getNextNode()};
  }
};

/// One way for control to go on.
struct ControlEdge {
  BlockPoint to;
  /// The values that this edge defines anew.
  mlir::ValueRange defined;
  /// Pairs of an operand and the one of `defined` that receives it.
  llvm::SmallVector<std::pair<mlir::Value, mlir::Value>, 2> passed;
  /// If `condition` is set, the edge is taken just when it equals `when`.
  mlir::Value condition;
  bool when = false;
  /// The op whose regions the edge enters or leaves; null for a branch.
  mlir::Operation *owner = nullptr;
  /// Whether it goes past an op that is not ordered, without entering it.
  bool skips = false;
};

class ControlFlow {
public:
  explicit ControlFlow(mlir::FunctionOpInterface function);

  mlir::FunctionOpInterface function() const { return root; }

  /// Returns the number of `point`.
  PointIndex indexOf(BlockPoint point) const;
  /// Returns the point at which `op` runs, apart from its regions.
  PointIndex during(mlir::Operation *op) const {
    return indices.at(op).first + 1;
  }
  /// Returns the last point of `op` and its regions.
  PointIndex endOf(mlir::Operation *op) const { return indices.at(op).second; }

  /// Whether `op` runs its regions one at a time, in an order that it states.
  static bool isOrdered(mlir::Operation *op);
  /// Returns the outermost op around `op` that is not ordered, if any.
  mlir::Operation *unorderedParent(mlir::Operation *op) const;

  /// Returns the edges from an op with regions, or from a terminator. The
  /// regions of an op that is not ordered are taken to run any number of times,
  /// in any order; but that of an `async.execute` runs once.
  llvm::SmallVector<ControlEdge, 2> edgesFrom(mlir::Operation *op) const;
  /// Returns the edges from the end of a block that has no terminator.
  llvm::SmallVector<ControlEdge, 2> edgesFromEnd(mlir::Block *block) const;

  /// Whether some path from `point` may use `value` as it is now. A use of a
  /// buffer counts as one of its arena.
  bool isLive(mlir::Value value, BlockPoint point) const;

  /// Returns the branches that start a region with no way out. A path cannot be
  /// taken past the op around one, though that may not mention its buffer.
  llvm::ArrayRef<mlir::Operation *> deadEnds() const { return allDeadEnds; }

private:
  void number(mlir::Region &region, PointIndex &next);
  /// For each block, the last point at which `value` is live in it.
  using LastLivePoints = llvm::SmallDenseMap<mlir::Block *, PointIndex, 2>;
  const LastLivePoints &lastLivePoints(mlir::Value value) const;

  mlir::FunctionOpInterface root;
  llvm::DenseMap<mlir::Operation *, std::pair<PointIndex, PointIndex>> indices;
  llvm::DenseMap<mlir::Block *, PointIndex> ends;
  llvm::SmallVector<mlir::Operation *> allDeadEnds;
  mutable llvm::DenseMap<mlir::Value, LastLivePoints> liveness;
};

bool isTerminator(mlir::Operation *op);

/// Whether `op` is an `async.execute`, whose edges pass buffers into
/// `async.value`s and out of them.
bool isExecute(mlir::Operation *op);

} // namespace berth::verify

#endif // BERTH_VERIFY_CONTROLFLOW_H
