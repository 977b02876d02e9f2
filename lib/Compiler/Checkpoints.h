// Chooses how many checkpoints a budget has room for, by placing copies of the
// program and reading their real sizes.

#ifndef BERTH_COMPILER_CHECKPOINTS_H
#define BERTH_COMPILER_CHECKPOINTS_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// On memrefs. Tapes stay whole unless the budget is missed. If no number of
/// checkpoints meets it either, that is left for `fit` to report.
mlir::LogicalResult lowerTapesToFit(mlir::ModuleOp module,
                                    const CompileOptions &options);

} // namespace berth

#endif // BERTH_COMPILER_CHECKPOINTS_H
