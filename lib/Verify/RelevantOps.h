// The ops at which a walk along paths must stop. It passes over all others, so
// its cost depends on the uses of one buffer and not on the size of a function.

#ifndef BERTH_VERIFY_RELEVANTOPS_H
#define BERTH_VERIFY_RELEVANTOPS_H

#include "Verify/Trace.h"

namespace berth::verify {

/// A set of ops, with all the ops around them, in the order of each block.
class StopList {
public:
  explicit StopList(const ControlFlow &control) : control(control) {}

  void add(mlir::Operation *op);
  /// Must be called after the last `add`, and before `nextStop`.
  void finish();
  size_t size() const { return all.size(); }
  /// Returns the next op of the set in the block, or else the terminator, or
  /// null if the block has none.
  mlir::Operation *nextStop(BlockPoint from) const;

private:
  const ControlFlow &control;
  llvm::DenseSet<mlir::Operation *> all;
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<mlir::Operation *>> byBlock;
};

/// What bears on the trace of one buffer.
struct RelevantOps {
  /// The ops that use the buffer, an address of it, a condition in `guards`, or
  /// a token of a task that works on it.
  StopList stops;
  /// The conditions that its frees depend on.
  llvm::SetVector<mlir::Value> guards = {};
  /// Whether external code may read the buffer between any two of its uses.
  bool hasNoGaps = false;
  /// Whether ops that the trace does not see may use the buffer.
  bool isUsedUnseen = false;
};

/// `start` has the values as which the buffers of `source` and its peers enter.
RelevantOps findRelevantOps(llvm::ArrayRef<mlir::Value> start,
                            TraceSource source, const ControlFlow &control,
                            const UseModel &uses);

} // namespace berth::verify

#endif // BERTH_VERIFY_RELEVANTOPS_H
