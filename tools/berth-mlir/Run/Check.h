// `berth run --check`: compares a call of the planned program with one of the
// unplanned program, in which each buffer has an allocation of its own.

#ifndef BERTH_RUN_CHECK_H
#define BERTH_RUN_CHECK_H

#include "Run/Executor.h"

namespace berth {

/// A program whose entry function takes only its own arguments.
struct RunnableProgram {
  mlir::ModuleOp module;
  /// How many of its allocations stand for buffers that a caller provides.
  unsigned callerBuffers = 0;
};

struct CheckedPrograms {
  RunnableProgram planned, unplanned;
  /// Whether the planned program has DMA ops, and so is also called with each
  /// transfer done at its wait.
  bool hasTransfers = false;
  /// Whether the verifier has reported a fault, which fails the check too.
  bool hasVerifierFaults = false;
};

/// Checks `planned`, a call of the planned program, for different outputs and
/// for leaks. Prints the heap use of both programs, and then the verdict.
mlir::LogicalResult checkAgainstUnplanned(CompilerInstance &instance,
                                          Executor &executor,
                                          const CheckedPrograms &programs,
                                          const Execution &planned);

} // namespace berth

#endif // BERTH_RUN_CHECK_H
