// One position in the operand lists of a branch or an op with regions, with the
// block arguments and results that those operands are forwarded to.

#ifndef BERTH_PLACEMENT_DEALLOCATE_FORWARDEDPOSITION_H
#define BERTH_PLACEMENT_DEALLOCATE_FORWARDEDPOSITION_H

#include "mlir/IR/Operation.h"

#include <optional>

namespace berth {

struct ForwardedPosition {
  struct Sender {
    /// Adds `extra` to the end of the operands that `op` forwards.
    void append(mlir::Value extra) const;

    mlir::Operation *op;
    mlir::Value value;
    /// The number of the successor, if `op` is a branch.
    unsigned successor = 0;
  };

  llvm::SmallVector<Sender> senders;
  llvm::SmallVector<mlir::Value, 2> receivers;
};

/// Returns the position at which `receiver`, a block argument or the result of
/// an op with regions, gets its value. Returns none if no further position can
/// be added beside it.
std::optional<ForwardedPosition> forwardedPositionOf(mlir::Value receiver);

} // namespace berth

#endif // BERTH_PLACEMENT_DEALLOCATE_FORWARDEDPOSITION_H
