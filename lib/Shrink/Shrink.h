// Rewrites a program on memrefs so that its max load is lower.

#ifndef BERTH_SHRINK_SHRINK_H
#define BERTH_SHRINK_SHRINK_H

#include "Plan/Plan.h"
#include "Shrink/Aim.h"
#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

namespace berth {

/// Returns what it did to each function.
llvm::StringMap<Savings> shrink(mlir::ModuleOp module,
                                const CompileOptions &options, const Aim &aim);

} // namespace berth

#endif // BERTH_SHRINK_SHRINK_H
