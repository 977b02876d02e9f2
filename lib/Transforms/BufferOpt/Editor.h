// Changes a function and its ledger together.
//
// No op that touches memory is moved or added through it, so the points of the
// model go on ordering those. An erased op is kept until the editor goes, so
// that no table takes a new op for it.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_EDITOR_H
#define BERTH_TRANSFORMS_BUFFEROPT_EDITOR_H

#include "Transforms/BufferOpt/Ledger.h"

namespace berth::buffers {

class Editor {
public:
  explicit Editor(Ledger &ledger) : ledger(ledger) {}
  Editor(const Editor &) = delete;
  ~Editor();

  bool hasChanged() const { return changed; }
  /// For a change that is made by other means.
  void noteChange() { changed = true; }
  bool isErased(mlir::Operation *op) const { return gone.contains(op); }

  /// Erases `op`, and the views and arithmetic that only it used.
  void erase(mlir::Operation *op);
  void eraseFrees(Buffer &buffer);
  /// Answers the `memref.dim`s of an allocation from its operands.
  void foldSizes(Buffer &buffer);
  /// Puts `memref` in the place of the allocation of `buffer`.
  void replace(Buffer &buffer, mlir::Value memref);

  /// The users of an allocation, but for those that `replace` takes out.
  llvm::SmallVector<mlir::Operation *> lastingUsersOf(const Buffer &buffer);
  bool dominates(mlir::Value value, mlir::Operation *op) const;
  /// Of two ops in one block.
  bool isBefore(mlir::Operation *a, mlir::Operation *b) const {
    return positionOf(a) < positionOf(b);
  }
  /// Moves up what it takes for `value` to dominate `anchor`, if all that is
  /// views, arithmetic and the allocation of `value`, and none of it uses
  /// `avoided`. Says whether it was.
  bool hoist(mlir::Value value, mlir::Operation *anchor, mlir::Value avoided);

  Ledger &ledger;

private:
  /// A point, and a rank among the ops that have been put just before it.
  using Position = std::pair<Point, unsigned>;
  Position positionOf(mlir::Operation *op) const;

  mlir::DominanceInfo dominance;
  llvm::DenseMap<mlir::Operation *, Position> moved;
  unsigned nextRank = 0;
  llvm::DenseSet<mlir::Operation *> gone;
  llvm::SmallVector<mlir::Operation *> unlinked;
  /// It stays until the editor goes, since `Shapes` may trace a size to it.
  llvm::SmallVector<mlir::Operation *> unusedArithmetic;
  bool changed = false;
};

/// Whether `op` asks for a dimension that `Editor::foldSizes` can answer.
bool asksKnownSize(mlir::Operation *op);

/// Whether `use` serves nothing but to free its buffer.
bool onlyFrees(mlir::OpOperand &use);

} // namespace berth::buffers

#endif // BERTH_TRANSFORMS_BUFFEROPT_EDITOR_H
