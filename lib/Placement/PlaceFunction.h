// Places one function: analyse, prepare, decide, rewrite.

#ifndef BERTH_PLACEMENT_PLACEFUNCTION_H
#define BERTH_PLACEMENT_PLACEFUNCTION_H

#include "Analysis/Program.h"
#include "Analysis/Sizes/SizeAnalysis.h"
#include "Plan/Plan.h"
#include "berth/Options.h"

namespace berth {

/// What the functions of one module share while they are placed.
struct PlacementContext {
  PlacementContext(Program &program, const CompileOptions &options,
                   llvm::raw_ostream *decisions)
      : program(program), options(options), decisions(decisions) {}

  Program &program;
  const CompileOptions &options;
  /// The stream to print each decision to, if any.
  llvm::raw_ostream *decisions;
  /// The index in the module's plan of what each direct call calls.
  llvm::DenseMap<mlir::Operation *, size_t> calleeIndices;
  /// The sizes that the functions placed so far return to their calls.
  CallResultSizes callResultSizes;
};

/// Places a function whose callees are placed, as far as recursion allows.
/// `bounds` is empty unless it is the entry function.
mlir::FailureOr<FunctionPlan> placeFunction(FunctionModel &model,
                                            llvm::ArrayRef<Bound> bounds,
                                            PlacementContext &context);

} // namespace berth

#endif // BERTH_PLACEMENT_PLACEFUNCTION_H
