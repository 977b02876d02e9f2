// Rewrites a program on memrefs so that its max load is lower.

#ifndef BERTH_SHRINK_SHRINK_H
#define BERTH_SHRINK_SHRINK_H

#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

void shrink(mlir::ModuleOp module, const CompileOptions &options);

} // namespace berth

#endif // BERTH_SHRINK_SHRINK_H
