// Buffers that are reached without a memref: through an address, a token of
// asynchronous work, or a transfer in flight.

#ifndef BERTH_ANALYSIS_ADDRESSES_H
#define BERTH_ANALYSIS_ADDRESSES_H

#include "Analysis/FlowGraph.h"

namespace berth {

/// The results of `op` that may stand for the memrefs that it is given.
llvm::SmallVector<mlir::Value> addressesFrom(mlir::Operation *op);

/// Whether the result of `op` is too small to be an address.
bool dropsAddress(mlir::Operation *op);

/// Where an address, or a value computed from it, gets to.
struct Reach {
  /// Into a block argument, out of a region, or into a group of tokens.
  bool forwarded = false;
  bool returned = false;
  /// Into memory, or back into a memref.
  bool lost = false;
};

Reach reachOf(llvm::ArrayRef<mlir::Value> addresses, const FlowGraph &graph);

/// Whether the regions of `op` may run after it, with no token to say until
/// when.
bool isDeferred(mlir::Operation *op);

/// Whether `op` starts a transfer that goes on after it.
bool startsTransfer(mlir::Operation *op);

/// Waits of which one surely ends the transfer that `start` starts, while its
/// memrefs are still in scope. Empty if that is not plain.
llvm::SmallVector<mlir::Operation *> waitsFor(mlir::Operation *start);

/// Whether the transfer that `start` starts is waited for while `buffer` is
/// in scope.
bool isAwaited(mlir::Operation *start, mlir::Value buffer,
               const FlowGraph &graph);

} // namespace berth

#endif // BERTH_ANALYSIS_ADDRESSES_H
