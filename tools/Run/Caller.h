// Stands in for a caller that provides workspaces and the buffers for results.

#ifndef BERTH_RUN_CALLER_H
#define BERTH_RUN_CALLER_H

#include "berth/Policy.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// If `entry` takes any of those, it gets another name, and a function that
/// allocates them and calls it takes its place. Gives how many it allocates.
mlir::FailureOr<unsigned> provideMemory(mlir::FunctionOpInterface entry,
                                        const Policy &policy);

/// For the unplanned program: makes an allocation of each stack buffer that may
/// be made again and again, since nothing would give its room back.
void moveRepeatedAllocasToHeap(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_RUN_CALLER_H
