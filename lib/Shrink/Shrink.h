// Rewrites a program on memrefs so that its max load is lower.

#ifndef BERTH_SHRINK_SHRINK_H
#define BERTH_SHRINK_SHRINK_H

#include "Plan/Plan.h"
#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

namespace berth {

/// How much time the rewrites may add.
enum class Spending { Nothing, Some, Any };

struct Aim {
  Spending spending = Spending::Nothing;
  /// For `entry` and all that it calls, in place of the least load: the fastest
  /// program with this one. Results count while they are live.
  std::optional<int64_t> load;
  mlir::Operation *entry = nullptr;
  /// Is told the lowest load so far.
  llvm::function_ref<void(int64_t)> onProgress;
};

/// Returns what it did to each function that it changed.
llvm::StringMap<Savings> shrink(mlir::ModuleOp module,
                                const CompileOptions &options, const Aim &aim);

} // namespace berth

#endif // BERTH_SHRINK_SHRINK_H
