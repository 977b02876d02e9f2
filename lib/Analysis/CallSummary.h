// What a call does with memory, in terms of its operands and results. Every
// analysis that crosses a call reads this one summary.

#ifndef BERTH_ANALYSIS_CALLSUMMARY_H
#define BERTH_ANALYSIS_CALLSUMMARY_H

#include "Analysis/Access.h"
#include "Analysis/Tasks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth {

class PointsTo;

/// Each flag says that the callee *may* do something, so a summary starts empty
/// and only grows.
struct CallSummary {
  struct Argument {
    bool reads = false;
    bool writes = false;
    /// Whether the buffer is reached in ways that `reads` and `writes` do not
    /// account for: through its address, a task, a table or an indirect call.
    bool exposed = false;
    bool escapes = false;
    bool freed = false;
    bool addressReturned = false;
    /// Whether the entries of a memref table are changed, kept or freed.
    bool takesEntries = false;
    /// Whether the buffer escapes to C's `free`.
    bool reachesFree = false;
    /// These four are `mayBeFreedAt`, `givenOutAt`, `usedUnseenAt` and `tasks`
    /// of the argument's `Origin`.
    bool mayReachFree = false;
    bool givenOut = false;
    bool usedUnseen = false;
    llvm::SmallVector<ReturnedSignals, 0> tasks = {};

    bool isKeptOrFreed() const { return escapes || freed || !tasks.empty(); }
    bool operator==(const Argument &) const = default;
  };

  /// The buffers that one result may be.
  struct Result {
    /// A buffer that the callee allocates and the caller then owns.
    bool fresh = false;
    bool unknown = false;
    /// Whether its aligned pointer may differ from its buffer's.
    bool hasOffsetBase = false;
    /// A buffer that the callee has given to external code.
    bool givenOut = false;
    /// A buffer on which a task of the callee may still work.
    bool inUse = false;
    llvm::SmallVector<unsigned> arguments;
    llvm::SmallVector<unsigned> earlierResults;
    llvm::SmallVector<mlir::memref::GlobalOp> globals;

    bool operator==(const Result &) const = default;
  };

  CallSummary() = default;
  /// The summary of a callee that does nothing.
  CallSummary(size_t numArguments, size_t numResults)
      : arguments(numArguments), results(numResults) {}

  /// Lets the callee read and write its arguments and all memory that is not
  /// private, and synchronize.
  void assumeAnyAccess();
  /// Adds what `other` may do. Returns whether this summary grew.
  bool join(const CallSummary &other);
  void print(llvm::raw_ostream &os) const;
  bool operator==(const CallSummary &) const = default;

  llvm::SmallVector<Argument> arguments;
  llvm::SmallVector<Result, 1> results;
  /// What it does to memory that it is not given, mutable globals included.
  UnnamedEffects unnamed;
  /// Whether it, or a function that it calls, has buffers of its own.
  bool allocates = false;
};

/// Returns the summary of the function that `pointsTo` is of. Finding its reads
/// and writes takes a pass over its ops; without `findsAccesses`, any access is
/// assumed.
CallSummary summarize(const PointsTo &pointsTo, bool findsAccesses);

} // namespace berth

#endif // BERTH_ANALYSIS_CALLSUMMARY_H
