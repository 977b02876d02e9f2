// Constants that are a `dense_resource`, as `dense` where upstream needs that.
//
//   dense_resource<scale> : tensor<f32>  ->  dense<2.5> : tensor<f32>

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_RESOURCES_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_RESOURCES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround scalar-resource: upstream takes a resource of one element for a
/// splat, and crashes on reading it. It translates none that is a vector, or
/// whose elements C does not have. Fails if such a resource has the wrong size.
mlir::LogicalResult inlineResources(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_RESOURCES_H
