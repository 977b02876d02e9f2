// Has the caller of a public function provide the buffers for its results.

#ifndef BERTH_TRANSFORMS_BOUNDARY_RESULTARGUMENTS_H
#define BERTH_TRANSFORMS_BOUNDARY_RESULTARGUMENTS_H

#include "berth/Policy.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

/// Each ranked memref result becomes a further argument, unless it is an
/// argument already. Nothing in the module may refer to `function`.
void turnResultsIntoArguments(mlir::func::FuncOp function,
                              const Policy &policy);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_RESULTARGUMENTS_H
