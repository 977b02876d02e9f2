// What the rewrites need to know of an op besides its accesses.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_EFFECTS_H
#define BERTH_TRANSFORMS_BUFFEROPT_EFFECTS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace berth::bufferopt {

/// Whether `op` surely terminates, and does no more than read and write its
/// memref operands. The ops in its regions are not looked at.
bool onlyReadsAndWrites(mlir::Operation *op);

/// Whether `op` would give the same if `input` and its only output were one
/// buffer, as far as that operand goes: it reads each element of `input` just
/// before it writes that element of the output, and at no other time.
bool readsWhereItWrites(mlir::linalg::LinalgOp op, mlir::OpOperand &input);

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_EFFECTS_H
