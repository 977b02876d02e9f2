// Reports the uses of sequences that are wrong, or that Berth cannot lower.

#ifndef BERTH_CONVERSION_SEQUENCES_CHECKS_H
#define BERTH_CONVERSION_SEQUENCES_CHECKS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth::sequence {

/// Containers are reference-counted, so each op that has one must say where it
/// goes. Any other op is an error.
mlir::LogicalResult checkContainerUsers(mlir::ModuleOp module);

/// Reports each position that is known to be out of range, or to be unset. A
/// program is valid if such an op never runs, so this is an error only in an op
/// that each call of a public function runs, and elsewhere a warning.
mlir::LogicalResult checkPositions(mlir::ModuleOp module);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_CHECKS_H
