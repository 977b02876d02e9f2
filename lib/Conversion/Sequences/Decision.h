// What is decided for the sequences of a program on memrefs, as a plain value.

#ifndef BERTH_CONVERSION_SEQUENCES_DECISION_H
#define BERTH_CONVERSION_SEQUENCES_DECISION_H

#include "Conversion/Sequences/Pools.h"
#include "berth/Options.h"

namespace berth::sequence {

struct SequenceDecision {
  void print(llvm::raw_ostream &out) const;

  mlir::FunctionOpInterface function;
  ElementDecisions elements;
  std::vector<ContainerClass> classes;
  /// The storage of each of `classes`.
  std::vector<SequenceStorage> storage;
  /// Whether two threads may hold one block, in any function of the program.
  bool needsAtomicCounts = false;
};

/// Brings a program on memrefs into the form that `decideSequences` takes: it
/// has no `concat`, each `empty` has one use, and no element that is read is
/// written.
void normalizeSequences(mlir::ModuleOp module, const CompileOptions &options);

/// One decision for each function that has a container. Changes no op.
mlir::FailureOr<std::vector<SequenceDecision>>
decideSequences(mlir::ModuleOp module, const CompileOptions &options);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_DECISION_H
