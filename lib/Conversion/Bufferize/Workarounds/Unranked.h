// Unranked tensors, which upstream cannot copy.

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_UNRANKED_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_UNRANKED_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Lets nothing be written through an unranked tensor that may still be needed.
void guardUnranked(mlir::ModuleOp module);

/// The sizes of an unranked tensor.
struct UnrankedShape {
  /// A `tensor<?xindex>`.
  mlir::Value sizes;
  /// Their product.
  mlir::Value count;
};
UnrankedShape writeShape(mlir::ImplicitLocOpBuilder &builder,
                         mlir::Value tensor);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_UNRANKED_H
