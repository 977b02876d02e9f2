// Stands in for a caller that provides workspaces and the buffers for results.
//
//     func.func @f(%x: memref<4xf32>, %arena: memref<64xi8> {berth.arena})
//
// becomes
//
//     func.func @f(%x: memref<4xf32>) {
//       %arena = memref.alloc() : memref<64xi8>
//       call @f.provided(%x, %arena)
//       memref.dealloc %arena
//     }

#ifndef BERTH_RUN_CALLER_H
#define BERTH_RUN_CALLER_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// Makes `module` a program that this machine can call by the name of `entry`,
/// with only that function's own arguments. Returns how many buffers it now
/// allocates for the caller.
mlir::FailureOr<unsigned> standInForCaller(mlir::ModuleOp module,
                                           mlir::FunctionOpInterface entry,
                                           const Policy &policy);

/// Makes a heap allocation of each stack buffer that may be made again and
/// again. In the unplanned program, nothing would give its stack back.
void moveRepeatedAllocasToHeap(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_RUN_CALLER_H
