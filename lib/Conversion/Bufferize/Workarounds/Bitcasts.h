// `tensor.bitcast` as a `linalg.map` of `arith.bitcast`.
//
//   tensor.bitcast %x : tensor<4xf32> to tensor<4xi32>
//   ->  linalg.map { arith.bitcast } ins(%x)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_BITCASTS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_BITCASTS_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround tensor-bitcast: upstream does not bufferize it.
void expandBitcasts(mlir::ModuleOp module);

/// Returns the bits of `number` as a `type`. Either may be an integer with a
/// sign, which the ops of `arith` do not take.
mlir::Value writeBitcast(mlir::OpBuilder &builder, mlir::Location location,
                         mlir::Value number, mlir::Type type);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_BITCASTS_H
