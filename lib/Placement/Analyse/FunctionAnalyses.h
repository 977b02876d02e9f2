// All that placement knows of one function. Computing it changes no IR, and any
// change to the function makes it out of date.

#ifndef BERTH_PLACEMENT_ANALYSE_FUNCTIONANALYSES_H
#define BERTH_PLACEMENT_ANALYSE_FUNCTIONANALYSES_H

#include "Analysis/Lifetimes.h"
#include "Analysis/Program.h"
#include "Placement/Analyse/Reservations.h"
#include "Plan/Plan.h"
#include "berth/Options.h"

namespace berth {

struct FunctionAnalyses {
  /// `bounds` is empty unless this is the entry function. `calls` has the sizes
  /// that callees return, and may be null.
  FunctionAnalyses(const FunctionModel &model, const CompileOptions &options,
                   mlir::SymbolTableCollection &symbols,
                   llvm::ArrayRef<Bound> bounds = {},
                   const CallResultSizes *calls = nullptr);

  /// Returns the alignment that an allocation needs once it is in an arena.
  int64_t alignmentOf(mlir::memref::AllocOp alloc) const;
  /// Returns where the function's arena in a memory space comes from.
  ArenaProvider providerIn(mlir::Attribute memorySpace) const;
  /// Returns the memref operands of the function's returns.
  llvm::SmallVector<mlir::OpOperand *> returnedMemRefs() const;

  const FunctionModel &model;
  const CompileOptions &options;
  mlir::SymbolTableCollection &symbols;
  const FlowGraph &graph;
  const PointsTo &pointsTo;
  Ownership ownership;
  Lifetimes lifetimes;
  mlir::DataLayout layout;
  /// Value bounds, which are computed on demand.
  mutable SizeAnalysis sizes;
  Reservations reservations;
  /// Whether the function may have an arena at all.
  bool usesArena;
  /// Whether the function is *internal*: all its callers are known, and they
  /// provide its workspace and the buffers for its results.
  bool isInternal;
};

} // namespace berth

#endif // BERTH_PLACEMENT_ANALYSE_FUNCTIONANALYSES_H
