// The steps that rewrite the dialect's ops into others of the dialect.

#ifndef BERTH_CONVERSION_SEQUENCES_STEPS_H
#define BERTH_CONVERSION_SEQUENCES_STEPS_H

#include "Dialect/Rows.h"
#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth::sequence {

/// A position that is known to be out of range, or to be unset, is an error in
/// an op that each call of a public function runs. Elsewhere it is a warning.
mlir::LogicalResult checkPositions(mlir::ModuleOp module);

/// Exported and external functions take and return tables for their rows.
mlir::LogicalResult convertBoundaries(mlir::ModuleOp module);

/// Becomes a loop of appends.
void expandSplit(SplitOp split);

/// Where a loop only appends to a sequence that is then only concatenated, it
/// writes into the result instead.
void fuseScans(mlir::ModuleOp module, const Policy &policy);

/// Becomes an allocation, and a loop that copies each element into it.
void expandConcat(ConcatOp concat, const Policy &policy);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_STEPS_H
