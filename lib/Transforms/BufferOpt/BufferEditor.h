// Changes a function and its access lists together.
//
// It moves and adds no op that touches memory, so the points of the flow graph
// go on ordering those. An erased op is kept until the editor is destroyed, so
// that no map takes a new op for it.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_BUFFEREDITOR_H
#define BERTH_TRANSFORMS_BUFFEROPT_BUFFEREDITOR_H

#include "Transforms/BufferOpt/AccessLists.h"
#include "mlir/IR/Dominance.h"

namespace berth::bufferopt {

class BufferEditor {
public:
  explicit BufferEditor(AccessLists &lists) : lists(lists) {}
  BufferEditor(const BufferEditor &) = delete;
  ~BufferEditor();

  bool hasChanged() const { return changed; }
  /// Records a change that was made without the editor.
  void noteChange() { changed = true; }
  bool isErased(mlir::Operation *op) const { return erased.contains(op); }

  /// Erases `op`, and the views and arithmetic that only it used.
  void erase(mlir::Operation *op);
  void eraseFrees(TrackedBuffer &buffer);
  /// Replaces the `memref.dim`s of an allocation by its operands.
  void foldSizes(TrackedBuffer &buffer);
  /// Puts `memref` in the place of the allocation of `buffer`.
  void replace(TrackedBuffer &buffer, mlir::Value memref);

  /// Returns the users of an allocation, but for those that `replace` takes
  /// out.
  llvm::SmallVector<mlir::Operation *>
  remainingUsersOf(const TrackedBuffer &buffer);
  /// Whether `memref` is in scope at each of those users of `buffer`.
  bool dominatesUsers(mlir::Value memref, const TrackedBuffer &buffer);
  /// Whether `a` comes before `b`, an op of the same block.
  bool isBefore(mlir::Operation *a, mlir::Operation *b) const {
    return orderOf(a) < orderOf(b);
  }
  /// Makes `value` dominate `anchor`, by moving up views, arithmetic and the
  /// allocation of `value`. Returns false, having moved nothing, if it would
  /// take other ops or one that uses `avoided`.
  bool hoist(mlir::Value value, mlir::Operation *anchor, mlir::Value avoided);

private:
  /// A point, and a rank among the ops that have been put just before it.
  using OpOrder = std::pair<Point, unsigned>;
  OpOrder orderOf(mlir::Operation *op) const;
  bool dominates(mlir::Value value, mlir::Operation *op) const;

  AccessLists &lists;
  mlir::DominanceInfo dominance;
  llvm::DenseMap<mlir::Operation *, OpOrder> moved;
  unsigned nextRank = 0;
  llvm::DenseSet<mlir::Operation *> erased;
  llvm::SmallVector<mlir::Operation *> unlinked;
  /// Ops that are erased last, since a traced size may refer to them.
  llvm::SmallVector<mlir::Operation *> unusedArithmetic;
  bool changed = false;
};

/// Whether `op` asks for a dimension that `BufferEditor::foldSizes` can
/// replace.
bool isFoldableDim(mlir::Operation *op);

/// Whether `use` serves nothing but to free its buffer.
bool onlyFrees(mlir::OpOperand &use);

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_BUFFEREDITOR_H
