// Puts calls on memrefs, where upstream cannot, or is slow to.
//
//   %y = call @f(%x)  ->  %m = call @f(to_buffer %x)
//                         %y = to_tensor %m

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_CALLS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_CALLS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround indirect-call: upstream refuses a function value on tensors.
/// Makes each function that is passed as a value take and return memrefs. It
/// leaves its arguments alone, and returns new buffers.
void bufferizeFunctionValues(mlir::ModuleOp module);

/// Workaround many-calls: upstream builds a table of all symbols for each call,
/// which takes quadratic time. Makes each direct call take and give the memrefs
/// that its callee is about to. It runs after the analysis.
void bufferizeCalls(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_CALLS_H
