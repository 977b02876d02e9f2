// Turns onnx-mlir's ops into ours and upstream's. They are matched by name, so
// the real dialect may be loaded or not.

#ifndef BERTH_IMPORT_IMPORT_H
#define BERTH_IMPORT_IMPORT_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Adds a `krnl` dialect that takes any op in generic form, unless `registry`
/// has one.
void registerStandIns(mlir::DialectRegistry &registry);

/// Ops that it does not know stay as they are.
mlir::LogicalResult importForeignOps(mlir::ModuleOp module,
                                     const Policy &policy);

} // namespace berth

#endif // BERTH_IMPORT_IMPORT_H
