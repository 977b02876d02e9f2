// `bufferization.materialize_in_destination` on tensors, as a wish and not a
// demand:
//
//   materialize_in_destination %x in %out  ->  linalg.copy ins(%x) outs(%out)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_DESTINATIONS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_DESTINATIONS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround materialize-conflict: upstream refuses the op if its destination
/// is read-only or is read later. Lets the destination be a copy then, unless
/// it is memory that the program can look at, whose later readers get the copy.
void relaxDestinations(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_DESTINATIONS_H
