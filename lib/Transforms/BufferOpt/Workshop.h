// Runs a rewrite on each function, callees first, with all that it needs.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_WORKSHOP_H
#define BERTH_TRANSFORMS_BUFFEROPT_WORKSHOP_H

#include "Transforms/BufferOpt/Editor.h"
#include "Transforms/BufferOpt/Shapes.h"

namespace berth::buffers {

struct Workshop {
  Workshop(const FunctionModel &model, const Surroundings &surroundings,
           const CompileOptions &options);

  /// The allocation that a call's result is all of, if that is known.
  mlir::memref::AllocOp allocationBehind(mlir::Value result) const;

  Ledger ledger;
  Shapes shapes;
  Editor editor;
  /// Whether anything but a result may end up on the heap during a call. If
  /// not, a result that is allocated earlier cannot raise the footprint.
  bool hasHeapTemporaries = false;
};

/// Runs `rewrite` on the functions that have an op for which `isWanted` holds.
/// Says whether it changed any.
bool rewriteFunctions(Program &program, const CompileOptions &options,
                      llvm::function_ref<bool(mlir::Operation *)> isWanted,
                      llvm::function_ref<void(Workshop &)> rewrite);

} // namespace berth::buffers

#endif // BERTH_TRANSFORMS_BUFFEROPT_WORKSHOP_H
