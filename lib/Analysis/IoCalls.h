// The calls that stand for the caller under `--io arena`. It fills and reads
// their operands, each at one fixed offset.

#ifndef BERTH_ANALYSIS_IOCALLS_H
#define BERTH_ANALYSIS_IOCALLS_H

#include "Dialect/Marks.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

/// Returns those calls in `function`.
inline llvm::SmallVector<mlir::func::CallOp>
findIoCalls(mlir::FunctionOpInterface function,
            mlir::SymbolTableCollection &symbols) {
  return llvm::filter_to_vector(
      function.getFunctionBody().getOps<mlir::func::CallOp>(),
      [&](mlir::func::CallOp call) {
        mlir::Operation *callee =
            symbols.lookupNearestSymbolFrom(call, call.getCalleeAttr());
        return callee && marks::io.isOn(callee);
      });
}

} // namespace berth

#endif // BERTH_ANALYSIS_IOCALLS_H
