// How much room each allocation may need, as far as that is known on entry.

#ifndef BERTH_PLACEMENT_EXTENTS_H
#define BERTH_PLACEMENT_EXTENTS_H

#include "Placement/Gates.h"
#include "Placement/Growth.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth {

struct Extent {
  struct Dimension {
    /// A formula that the size is at most; it is never negative.
    mlir::Value bound;
    /// A formula for the size itself, if there is one.
    mlir::Value exact;
    /// Whether `bound` is the size, unless that is negative.
    bool isTight = false;
  };

  /// The most elements: `factor`, times each of `symbols`.
  int64_t factor = 1;
  llvm::SmallVector<mlir::Value, 1> symbols;
  int64_t elementBytes = 0;
  /// One for each dynamic dimension.
  llvm::SmallVector<Dimension, 1> dimensions;

  /// It saturates at `maxBytes`. None unless it is a constant.
  std::optional<int64_t> bytes() const;
};

class Extents {
public:
  /// `stated` is empty unless this is the entry function.
  Extents(const FlowGraph &graph, llvm::ArrayRef<Bound> stated,
          const LimitsOfCalls &calls);

  /// Null if the size depends on data, the elements have no known size, or
  /// there is an undecided branch.
  const Extent *of(mlir::Value allocation) const;
  /// The op that may skip an allocation of unbounded size, if that is why no
  /// room is reserved for it.
  mlir::Operation *undecidedBranchOf(mlir::Value allocation) const {
    return undecided.lookup(allocation);
  }

  mlir::Value elementsOf(const Extent &extent);
  /// The bytes, rounded up to `alignment`.
  mlir::Value roomOf(const Extent &extent, int64_t alignment);
  int64_t typicalBytesOf(const Extent &extent);

  /// Gives `alloc` the formulas for its sizes, and has it check those that
  /// could pass their bounds if we were wrong. The verifier goes by these.
  void hold(mlir::memref::AllocOp alloc);

  Formulas formulas;
  Limits limits;

private:
  std::optional<Extent> measure(mlir::memref::AllocOp alloc, bool isStated);

  const FlowGraph &graph;
  mlir::DataLayout layout;
  Gates gates;
  /// The sizes of the arguments, and of the allocations that always run.
  std::vector<Growth> present;
  /// The sizes of those that may be skipped for a reason not known on entry.
  std::vector<std::pair<mlir::memref::AllocOp, Growth>> doubtful;
  llvm::DenseMap<mlir::Value, mlir::Operation *> undecided;
  llvm::DenseMap<mlir::Value, Extent> extents;
  llvm::DenseMap<mlir::Value, std::optional<int64_t>> statedMaxima;
  llvm::DenseSet<std::tuple<mlir::Block *, mlir::Value, mlir::Value>> checked;
};

} // namespace berth

#endif // BERTH_PLACEMENT_EXTENTS_H
