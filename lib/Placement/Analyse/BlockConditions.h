// Whether the code around an allocation will run, as far as the function's
// arguments tell on entry.

#ifndef BERTH_PLACEMENT_ANALYSE_BLOCKCONDITIONS_H
#define BERTH_PLACEMENT_ANALYSE_BLOCKCONDITIONS_H

#include "Analysis/FlowGraph.h"
#include "Analysis/Sizes/SizeAnalysis.h"

namespace berth {

/// The condition under which a block runs.
struct BlockCondition {
  /// An `i1` that is false only if the block does not run. Null stands for
  /// true.
  SizeExpr expr;
  /// A branch or a loop that may skip the block even where `expr` is true.
  mlir::Operation *undecidedBranch = nullptr;
  /// The number of branch conditions that `expr` joins.
  unsigned termCount = 0;
};

class BlockConditions {
public:
  BlockConditions(const FlowGraph &graph, SizeAnalysis &sizes)
      : graph(graph), sizes(sizes), context(sizes.context()) {}

  /// Returns the condition of the block of `op`, which must be reachable.
  BlockCondition conditionOf(mlir::Operation *op);

private:
  // Each of these returns null for a condition that is not known on entry.

  /// Returns whether `region` runs once its op does.
  SizeExpr entersRegion(mlir::Region &region);
  /// Returns whether `block` runs once `branch`, its last dominator, has.
  SizeExpr entersBlock(mlir::Block *block, mlir::Operation *branch);
  /// Returns whether the operands of an `affine.if` are in its `set`.
  SizeExpr isInSet(mlir::IntegerSet set, mlir::ValueRange operands);
  SizeExpr isLess(const SizeBounds &a, const SizeBounds &b,
                  bool isUnsigned = false);
  /// Returns whether a switch on `key` takes the successor with this `number`:
  /// 0 for the default, and then one for each of `cases`.
  SizeExpr takesCase(mlir::Value key, llvm::ArrayRef<int64_t> cases,
                     size_t number);
  /// Returns whether `condition`, which may be null, has this `outcome`.
  SizeExpr hasOutcome(SizeExpr condition, bool outcome);

  const FlowGraph &graph;
  SizeAnalysis &sizes;
  SizeContext &context;
  mlir::PostDominanceInfo postDominance;
  llvm::DenseMap<mlir::Block *, BlockCondition> known;
};

} // namespace berth

#endif // BERTH_PLACEMENT_ANALYSE_BLOCKCONDITIONS_H
