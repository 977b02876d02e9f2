// Pairs the start of each DMA transfer with the waits that end it.

#ifndef BERTH_ANALYSIS_TRANSFERS_H
#define BERTH_ANALYSIS_TRANSFERS_H

#include "Analysis/FlowGraph.h"

namespace berth {

/// Whether `op` starts a transfer that goes on after it.
bool startsTransfer(mlir::Operation *op);

/// Whether `op` starts or waits for a transfer, as a DMA op or as the call that
/// it has been lowered to.
bool isTransferOp(mlir::Operation *op);

/// Returns waits of which one surely ends the transfer that `start` starts,
/// while its memrefs are still in scope; or none if that cannot be shown.
llvm::SmallVector<mlir::Operation *> waitsFor(mlir::Operation *start);

/// Whether the transfer that `start` starts is waited for while `buffer` is
/// in scope.
bool isAwaited(mlir::Operation *start, mlir::Value buffer,
               const FlowGraph &graph);

} // namespace berth

#endif // BERTH_ANALYSIS_TRANSFERS_H
