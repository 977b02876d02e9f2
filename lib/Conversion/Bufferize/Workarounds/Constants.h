// Workaround constant-order: upstream bufferizes functions in the order of
// their addresses, so the globals of their constants get other names and places
// in each run. It takes a global that is there already, so they are made first:
//
//   arith.constant dense<[1, 2]>  ->  memref.global constant @__constant_2xi32
//                                     arith.constant dense<[1, 2]>

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_CONSTANTS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_CONSTANTS_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Makes the global of each tensor constant of `module`, in the order of the
/// text. Nested modules are left alone.
void createConstantGlobals(
    mlir::ModuleOp module,
    const mlir::bufferization::BufferizationOptions &options,
    mlir::bufferization::BufferizationState &state);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_CONSTANTS_H
