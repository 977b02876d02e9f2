// Code generators compute some ops differently when an operand is a constant:
// `pow(x, 2)` becomes a product, which may differ in the last bit. So no
// rewrite may replace a load by a constant that reaches such an op.

#ifndef BERTH_SCHEDULE_RAISE_FOLDING_H
#define BERTH_SCHEDULE_RAISE_FOLDING_H

#include "mlir/IR/Block.h"

namespace berth::schedule {

/// Returns how many ops of `body` may give other bits if these arguments are
/// constant.
unsigned countFoldable(mlir::Block &body,
                       llvm::function_ref<bool(unsigned argument)> isConstant);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_FOLDING_H
