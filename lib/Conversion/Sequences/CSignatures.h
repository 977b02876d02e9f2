// Gives exported and external functions the signatures that C sees, in which a
// container is a memref of memrefs. Within the module it stays a container.
//
//   func.func @f(%s: !berth.seq<tensor<3xf32>>)
//   =>
//   func.func @f(%t: memref<?xmemref<3xf32>>) {
//     %s = berth.seq.from_table %t

#ifndef BERTH_CONVERSION_SEQUENCES_CSIGNATURES_H
#define BERTH_CONVERSION_SEQUENCES_CSIGNATURES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth::sequence {

/// Fails with an error if such a function has elements without a rank.
mlir::LogicalResult convertCSignatures(mlir::ModuleOp module);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_CSIGNATURES_H
