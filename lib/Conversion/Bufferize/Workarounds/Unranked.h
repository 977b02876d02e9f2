// Unranked tensors, which upstream cannot copy.
//
//   %r = tensor.cast %t : tensor<*xf32> to tensor<4xf32>   // written later
//   ->  %r = alloc_tensor copy(tensor.cast %t)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_UNRANKED_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_UNRANKED_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Lets nothing be written through an unranked tensor that may still be needed.
void guardUnranked(mlir::ModuleOp module);

/// The sizes of an unranked tensor.
struct UnrankedShape {
  /// The sizes, as a `tensor<?xindex>`.
  mlir::Value sizes;
  /// The product of the sizes.
  mlir::Value count;
};
UnrankedShape writeShape(mlir::ImplicitLocOpBuilder &builder,
                         mlir::Value tensor);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_UNRANKED_H
