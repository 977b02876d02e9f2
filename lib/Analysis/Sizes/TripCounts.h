// How often loops, and the ops in them, run.

#ifndef BERTH_ANALYSIS_SIZES_TRIPCOUNTS_H
#define BERTH_ANALYSIS_SIZES_TRIPCOUNTS_H

#include "Analysis/Sizes/SizeAnalysis.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace berth {

class FlowGraph;

/// The number of iterations of `loop` as an index over the function's
/// arguments, or an upper bound of that number. Either may be null.
SizeExpr tripCountOf(mlir::scf::ForOp loop, SizeAnalysis &sizes);
SizeExpr maxTripCountOf(mlir::scf::ForOp loop, SizeAnalysis &sizes);

/// Whether two loops, of which `a` dominates `b`, run equally often.
bool haveEqualTripCounts(mlir::scf::ForOp a, mlir::scf::ForOp b,
                         SizeAnalysis &sizes);

/// A constant bound on how often `body` runs in one run of its op: an
/// `scf.for`, an `affine.for`, or an `scf.while` that counts up to a bound.
std::optional<int64_t> constantMaxTripCountOf(mlir::Region &body,
                                              SizeAnalysis &sizes);

struct ExecutionCount {
  /// An index over the function's arguments; null if there is no bound.
  SizeExpr upper;
  bool isExact = true;
};

/// How often `op` runs in one run of `block`, which dominates it.
ExecutionCount executionCountOf(mlir::Operation *op, mlir::Block *block,
                                const FlowGraph &graph, SizeAnalysis &sizes);
/// A constant bound on the same, which saturates at `maxBytes`.
std::optional<int64_t> constantMaxExecutionsOf(mlir::Operation *op,
                                               mlir::Block *block,
                                               const FlowGraph &graph,
                                               SizeAnalysis &sizes);

/// An induction variable that takes `count` values from `first` on.
struct ConstantInduction {
  mlir::Value variable;
  int64_t first, step, count;
};

/// The induction variables of an `scf` or `affine` loop, parallel or not, if
/// each has constant bounds, starts at 0 or above, and takes some value.
std::optional<llvm::SmallVector<ConstantInduction>>
constantInductionsOf(mlir::Operation *loop);

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_TRIPCOUNTS_H
