// Passes a further argument to an internal function.

#ifndef BERTH_PLACEMENT_REWRITE_CALLOPERANDS_H
#define BERTH_PLACEMENT_REWRITE_CALLOPERANDS_H

#include "Analysis/Program.h"

namespace berth {

/// Appends an operand to each call of a function. `writeOperand` gets a builder
/// that inserts before the call.
void appendCallOperand(
    const FunctionModel &callee,
    llvm::function_ref<mlir::Value(mlir::OpBuilder &, mlir::Operation *call)>
        writeOperand);

} // namespace berth

#endif // BERTH_PLACEMENT_REWRITE_CALLOPERANDS_H
