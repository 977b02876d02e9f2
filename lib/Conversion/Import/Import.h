// Turns the ops of onnx-mlir and of Enzyme into ours and upstream's. They are
// matched by name, so the real dialect may be loaded or not.

#ifndef BERTH_CONVERSION_IMPORT_IMPORT_H
#define BERTH_CONVERSION_IMPORT_IMPORT_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Adds `krnl` and `enzyme` dialects that take any op in generic form, unless
/// `registry` has them.
void registerStandIns(mlir::DialectRegistry &registry);

/// Replaces the `krnl` and `enzyme` ops of `module`. Unknown ones stay.
mlir::LogicalResult importForeignOps(mlir::ModuleOp module,
                                     const Policy &policy);

/// Turns each memref of Enzyme's caches that hold one value each into a memref
/// of the values. Enzyme's other ops stay. With `keepsBuffersInSight`, it makes
/// no memref of memrefs that is itself put in memory, since the buffers in one
/// could not be freed.
mlir::LogicalResult flattenCaches(mlir::ModuleOp module,
                                  bool keepsBuffersInSight = false);

} // namespace berth

#endif // BERTH_CONVERSION_IMPORT_IMPORT_H
