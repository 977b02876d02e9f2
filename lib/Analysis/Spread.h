// Where one memref gets to, and who may write to it there.

#ifndef BERTH_ANALYSIS_SPREAD_H
#define BERTH_ANALYSIS_SPREAD_H

#include "Analysis/Program.h"

namespace berth {

struct Spread {
  /// The memref itself, then all in its function that may refer to its buffer.
  llvm::SmallVector<mlir::Value> values;
  /// The ops of that function that may write to it, calls included.
  llvm::SmallVector<mlir::Operation *> writers;
  llvm::SmallVector<mlir::Operation *> frees;
  /// The ops that put the memref itself in memory.
  llvm::SmallVector<mlir::Operation *> stores;
  /// The results of the function that it may become.
  llvm::SmallVector<unsigned> results;
  /// Whether it may be reached in yet other ways.
  bool isLost = false;
  /// Whether it is only reached through `values`, before it is made again, and
  /// `frees` free nothing else.
  bool isConfined = true;
};

class Spreads {
public:
  explicit Spreads(const Program &program);

  /// What `calls` keep or free is no longer lost: they are among its `stores`.
  void countAsStores(llvm::ArrayRef<mlir::Operation *> calls) {
    storingCalls.insert_range(calls);
  }

  /// The function that `call` names, if it is one of the program's.
  const FunctionModel *calleeOf(mlir::Operation *call) const {
    return callees.lookup(call);
  }

  /// The reference lasts as long as this object.
  const Spread &of(mlir::Value memref);

  /// Whether a caller within the module may write to `memref`, or lose sight of
  /// it, once it is returned.
  bool mayChangeInCaller(mlir::Value memref);

  /// Whether no write to `memref` can follow `op`, until it is made again.
  bool isSettledAt(mlir::Value memref, mlir::Operation *op);

private:
  Spread follow(mlir::Value memref);
  void note(mlir::OpOperand &use, const FunctionModel &model, Spread &spread);

  const Program &program;
  llvm::DenseMap<mlir::Operation *, const FunctionModel *> callees;
  llvm::DenseSet<mlir::Operation *> storingCalls;
  /// Null while it is being followed.
  llvm::DenseMap<mlir::Value, std::unique_ptr<Spread>> known;
};

/// Whether its op may write to the bytes of this memref.
bool mayWrite(mlir::OpOperand &use);

/// The one buffer that `memref` is all of, through casts and control flow.
/// Otherwise `memref` itself.
mlir::Value wholeBufferOf(mlir::Value memref, const PointsTo &pointsTo);

} // namespace berth

#endif // BERTH_ANALYSIS_SPREAD_H
