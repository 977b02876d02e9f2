// How often pushes and pops run, and which loops undo each other.

#ifndef BERTH_CONVERSION_TAPES_SWEEPS_H
#define BERTH_CONVERSION_TAPES_SWEEPS_H

#include "Analysis/Sizes/Limits.h"
#include "Conversion/Tapes/Steps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace berth::tape {

/// A snapshot of one function. The formulas that it gives last only if they
/// have a use when it is destroyed.
class Trips {
public:
  explicit Trips(mlir::FunctionOpInterface function,
                 llvm::ArrayRef<Bound> stated = {})
      : graph(function), formulas(function), limits(graph, formulas, stated) {}

  bool areEqual(mlir::scf::ForOp a, mlir::scf::ForOp b);

  /// Whether one run of `pushing` pushes on a direct tape as often as one run
  /// of `popping` pops it.
  bool areBalanced(mlir::Value tape, mlir::Block *pushing,
                   mlir::Block *popping);

  struct Runs {
    /// A formula; null if there is none.
    mlir::Value most;
    /// Whether it runs just so often.
    bool isExact = true;
  };
  /// How often `op` runs in one run of `home`, a block that dominates it.
  Runs runsOf(mlir::Operation *op, mlir::Block *home);

  /// A formula for the iterations of `loop`, or with `isExact` false the most.
  mlir::Value countOf(mlir::scf::ForOp loop, bool isExact);

  FlowGraph graph;
  Formulas formulas;
  Limits limits;
};

/// A forward loop, and the reverse loop of which each iteration pops what one
/// of its iterations pushed.
struct Sweep {
  mlir::scf::ForOp forward, reverse;
  llvm::SmallVector<mlir::Value> tapes;
  /// If there are no such tapes: an op that is the cause, and why.
  mlir::Operation *obstacle = nullptr;
  llvm::StringRef reason;
};

/// One for each `scf.for` that pushes on a tape from outside, outer loops
/// first.
llvm::SmallVector<Sweep> findSweeps(Trips &trips);

/// The number of iterations, written before the loop.
mlir::Value writeCount(mlir::scf::ForOp loop);
/// Within its body: the number of the iteration, from 0.
mlir::Value writeNumber(Writer &writer, mlir::scf::ForOp loop);
/// The induction variable in the iteration of that number.
mlir::Value writeVariable(Writer &writer, mlir::scf::ForOp loop,
                          mlir::Value number);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_SWEEPS_H
