// Runs a rewrite on each function, callees first, with all that it needs.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_REWRITECONTEXT_H
#define BERTH_TRANSFORMS_BUFFEROPT_REWRITECONTEXT_H

#include "Transforms/BufferOpt/BufferEditor.h"
#include "Transforms/BufferOpt/BufferOpt.h"
#include "Transforms/BufferOpt/PlacementForecast.h"
#include "Transforms/BufferOpt/Substitution.h"

namespace berth::bufferopt {

/// What is known of the functions that have had their turn.
struct CalleeFacts {
  CallForecasts forecasts;
  RelocatableOperands relocatable;
};

/// All that a rewrite needs for one function.
struct RewriteContext {
  RewriteContext(const FunctionModel &model, const BufferAliasAnalysis &aliases,
                 const CalleeFacts &callees, const CompileOptions &options);

  /// Traces the sizes and offsets of all memrefs. A rewrite that compares sizes
  /// between its edits calls this first, since an erased op cannot be traced.
  void traceSizes();

  const CompileOptions &options;
  const CalleeFacts &callees;
  AccessLists lists;
  SymbolicSizes sizes;
  PlacementForecast forecast;
  BufferEditor editor;
};

/// Runs `rewrite` on the functions in `scope` that have an op for which
/// `isWanted` holds.
ChangedFunctions
rewriteFunctions(const RewriteScope &scope,
                 llvm::function_ref<bool(mlir::Operation *)> isWanted,
                 llvm::function_ref<void(RewriteContext &)> rewrite);

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_REWRITECONTEXT_H
