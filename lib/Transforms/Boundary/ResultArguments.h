// Has the caller of a public function provide the buffers for its results.
//
//   func.func @f() -> memref<8xf32> {       func.func @f(%y {berth.result = 0})
//   {
//     %y = memref.alloc()              =>     linalg.fill outs(%y)
//     linalg.fill outs(%y)                    return
//     return %y                             }
//   }
//
// A result that is not simply one allocation is copied into its argument.

#ifndef BERTH_TRANSFORMS_BOUNDARY_RESULTARGUMENTS_H
#define BERTH_TRANSFORMS_BOUNDARY_RESULTARGUMENTS_H

#include "berth/Policy.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

/// Turns each ranked memref result into a further argument, unless it is a view
/// of an argument already. Nothing in the module may refer to `function`.
void turnResultsIntoArguments(mlir::func::FuncOp function,
                              const Policy &policy);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_RESULTARGUMENTS_H
