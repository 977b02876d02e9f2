// Pairs each loop that pushes with the loop that pops the same values.

#ifndef BERTH_CONVERSION_TAPES_SWEEPS_H
#define BERTH_CONVERSION_TAPES_SWEEPS_H

#include "Analysis/Sizes/SizeAnalysis.h"
#include "Conversion/Tapes/TapeOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace berth::tape {

/// Why a loop has no reverse, or cannot be replayed.
struct SweepObstacle {
  mlir::Operation *op;
  llvm::StringRef reason;
};

/// A forward loop, and the reverse loop of which each iteration pops what one
/// forward iteration pushed.
struct Sweep {
  mlir::scf::ForOp forward, reverse;
  /// The tapes for which that holds. If there are none, there is an obstacle.
  llvm::SmallVector<mlir::Value> tapes;
  std::optional<SweepObstacle> obstacle;
};

/// One sweep for each `scf.for` that pushes on a tape from outside it, outer
/// loops first.
llvm::SmallVector<Sweep> findSweeps(mlir::FunctionOpInterface function,
                                    SizeAnalysis &sizes);

/// Whether one run of `pushing` pushes on a direct tape as often as one run of
/// `popping` pops it.
bool areBalanced(mlir::Value tape, mlir::Block *pushing, mlir::Block *popping,
                 SizeAnalysis &sizes);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_SWEEPS_H
