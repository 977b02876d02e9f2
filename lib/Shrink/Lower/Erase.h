// Takes out ops that have been replaced.

#ifndef BERTH_SHRINK_LOWER_ERASE_H
#define BERTH_SHRINK_LOWER_ERASE_H

#include "mlir/IR/Operation.h"

namespace berth::graph {

/// Erases `ops`, which have no users, and then the allocations, views, frees
/// and constants that served only them.
void eraseWithOperands(llvm::ArrayRef<mlir::Operation *> ops);

} // namespace berth::graph

#endif // BERTH_SHRINK_LOWER_ERASE_H
