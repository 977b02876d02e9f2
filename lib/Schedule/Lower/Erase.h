// Erases ops that have been replaced, with all that served only them.

#ifndef BERTH_SCHEDULE_LOWER_ERASE_H
#define BERTH_SCHEDULE_LOWER_ERASE_H

#include "mlir/IR/Operation.h"

namespace berth::schedule {

/// Erases `ops`, which have no users, and then the allocations, views, frees
/// and constants that served only them.
void eraseWithOperands(llvm::ArrayRef<mlir::Operation *> ops);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_LOWER_ERASE_H
