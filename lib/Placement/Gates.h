// Whether the code around an allocation will run, as far as the function's
// arguments tell on entry.

#ifndef BERTH_PLACEMENT_GATES_H
#define BERTH_PLACEMENT_GATES_H

#include "Analysis/Sizes/Limits.h"

namespace berth {

/// The condition under which a block runs.
struct Gate {
  /// A formula that is false only if it does not. Null stands for true.
  mlir::Value formula;
  /// A branch or a loop that may skip it even where `formula` is true.
  mlir::Operation *undecided = nullptr;
  /// How many conditions `formula` joins.
  unsigned conditions = 0;
};

class Gates {
public:
  Gates(const FlowGraph &graph, Formulas &formulas, Limits &limits)
      : graph(graph), formulas(formulas), limits(limits) {}

  /// The gate of the block of `op`, which is reachable.
  Gate of(mlir::Operation *op);

private:
  /// A formula for whether `block` runs once `from`, its last dominator, has.
  /// Null if that is not known on entry.
  mlir::Value conditionOf(mlir::Block *block, mlir::Operation *from);
  mlir::Value regionCondition(mlir::Region &region);
  mlir::Value jumpCondition(mlir::Block *block, mlir::Operation *jump);
  mlir::Value isLess(const Limit &a, const Limit &b, bool isUnsigned = false);
  mlir::Value isCase(mlir::Value key, llvm::ArrayRef<int64_t> cases,
                     std::optional<size_t> chosen);
  mlir::Value is(mlir::Value condition, bool outcome);
  mlir::Value always();

  const FlowGraph &graph;
  Formulas &formulas;
  Limits &limits;
  mlir::PostDominanceInfo postDominance;
  llvm::DenseMap<mlir::Block *, Gate> gates;
};

} // namespace berth

#endif // BERTH_PLACEMENT_GATES_H
