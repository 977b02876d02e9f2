// Rewrites a program on memrefs so that its max load is lower.

#ifndef BERTH_TRANSFORMS_SHRINK_SHRINK_H
#define BERTH_TRANSFORMS_SHRINK_SHRINK_H

#include "Plan/Savings.h"
#include "Schedule/Objective.h"
#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

namespace berth {

/// What `shrink` has gained.
struct Shrunk {
  /// The savings of each function, by its name.
  llvm::StringMap<RewriteSavings> savings;
  /// The highest max load that is left in the entry function or one that it
  /// calls.
  int64_t load = 0;
};

Shrunk shrink(mlir::ModuleOp module, const CompileOptions &options,
              const Objective &objective);

} // namespace berth

#endif // BERTH_TRANSFORMS_SHRINK_SHRINK_H
