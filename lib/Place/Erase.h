// Takes deallocations out of a program, with what only served them.

#ifndef BERTH_PLACE_ERASE_H
#define BERTH_PLACE_ERASE_H

#include "mlir/IR/Operation.h"

namespace berth {

/// Also erases the conditionals and the values that are left without a purpose.
void eraseFrees(llvm::ArrayRef<mlir::Operation *> frees);

} // namespace berth

#endif // BERTH_PLACE_ERASE_H
