// The forward alias set of a memref: the values that flow from it, and the ops
// that write, free, store or return it through those. Calls are read from their
// summaries.

#ifndef BERTH_ANALYSIS_FORWARDALIASES_H
#define BERTH_ANALYSIS_FORWARDALIASES_H

#include "Analysis/Program.h"

namespace berth {

struct ForwardAliases {
  /// The memref itself, then each value of its function that flows from it.
  llvm::SmallVector<mlir::Value> values;
  /// The ops of that function that may write to it, calls included.
  llvm::SmallVector<mlir::Operation *> writers;
  llvm::SmallVector<mlir::Operation *> frees;
  /// The ops that put the memref itself in memory.
  llvm::SmallVector<mlir::Operation *> stores;
  /// The results of the function that it may become.
  llvm::SmallVector<unsigned> results;
  /// Whether the buffer may be reached in yet other ways.
  bool isLost = false;
  /// Whether the buffer is only reached through `values`, only until the memref
  /// is defined again, and `frees` free nothing else.
  bool isConfined = true;

  /// Whether the buffer may be written through the memref.
  bool mayBeWritten() const { return isLost || !writers.empty(); }
};

class ForwardAliasAnalysis {
public:
  /// The ops for which `copiesContents` holds take what a memref holds and not
  /// the memref, whatever they declare. That is for dialects that are not
  /// loaded.
  explicit ForwardAliasAnalysis(
      const Program &program,
      std::function<bool(mlir::Operation *)> copiesContents = nullptr)
      : program(program), copiesContents(std::move(copiesContents)) {}

  /// Makes each of `calls` count among the `stores` of what it keeps or frees,
  /// which is then no longer lost.
  void countAsStores(llvm::ArrayRef<mlir::Operation *> calls) {
    storingCalls.insert_range(calls);
  }

  /// The reference lasts as long as this object.
  const ForwardAliases &aliasesOf(mlir::Value memref);

  /// Whether a caller within the module may write to `memref`, or lose sight of
  /// it, once it is returned.
  bool mayChangeInCaller(mlir::Value memref);

  /// Whether no write to `memref` can follow `op`, until it is defined again.
  bool isSettledAt(mlir::Value memref, mlir::Operation *op);

private:
  ForwardAliases follow(mlir::Value memref) const;
  void addUse(mlir::OpOperand &use, const FunctionModel &model,
              ForwardAliases &aliases) const;

  const Program &program;
  std::function<bool(mlir::Operation *)> copiesContents;
  llvm::DenseSet<mlir::Operation *> storingCalls;
  llvm::DenseMap<mlir::Value, std::unique_ptr<ForwardAliases>> cache;
};

/// Returns the one buffer that `memref` is all of, through casts and control
/// flow; or else `memref` itself.
mlir::Value wholeBufferOf(mlir::Value memref, const PointsTo &pointsTo);

} // namespace berth

#endif // BERTH_ANALYSIS_FORWARDALIASES_H
