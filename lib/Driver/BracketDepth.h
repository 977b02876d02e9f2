// A limit on nested brackets. MLIR's parser takes stack for each open one, and
// has no limit of its own.

#ifndef BERTH_DRIVER_BRACKETDEPTH_H
#define BERTH_DRIVER_BRACKETDEPTH_H

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/SourceMgr.h"

namespace berth {

/// Fails, with an error at the bracket, if the input is text that passes the
/// limit.
llvm::LogicalResult checkBracketDepth(mlir::MLIRContext *context,
                                      llvm::SourceMgr &sources);

} // namespace berth

#endif // BERTH_DRIVER_BRACKETDEPTH_H
