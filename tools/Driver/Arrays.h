// The arrays that `berth run` reads, prints and writes.

#ifndef BERTH_DRIVER_ARRAYS_H
#define BERTH_DRIVER_ARRAYS_H

#include "Driver/Workbench.h"
#include "Run/Call.h"

namespace berth {

/// From the `--input` files, or seeded if there are none. Also checks the
/// number of `--output` files.
mlir::FailureOr<std::vector<Array>>
gatherInputs(Workbench &workbench, mlir::FunctionOpInterface entry,
             const Signature &signature);

/// Prints scalar results, and stages the `--output` files. An array that has no
/// file gets a line on standard error.
mlir::LogicalResult deliverOutputs(Workbench &workbench,
                                   const Signature &signature,
                                   const Execution &execution);

} // namespace berth

#endif // BERTH_DRIVER_ARRAYS_H
