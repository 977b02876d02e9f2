// The parts of `berth-compile`, for a caller that looks between them or wants
// the plan.

#ifndef BERTH_COMPILER_PIPELINE_H
#define BERTH_COMPILER_PIPELINE_H

#include "Compiler/Outcome.h"
#include "berth/Passes.h"

namespace berth {

/// Adds the passes from the input to a program on memrefs that may still have
/// tapes.
void addConversionPasses(mlir::OpPassManager &manager,
                         const CompileOptions &options);

/// Adds the passes from the input to the planned and verified program, those of
/// `addConversionPasses` among them. `outcome` may be null.
void addPlanPasses(mlir::OpPassManager &manager, const CompileOptions &options,
                   PlanningOutcome *outcome);

/// Adds the passes from the planned program to the one that the user asked for:
/// they lower DMA ops, apply the policy, and check the caller's buffers.
/// `isForC` says that the entry function gets a C header.
void addFinishPasses(mlir::OpPassManager &manager,
                     const CompileOptions &options, bool isForC = false);

} // namespace berth

#endif // BERTH_COMPILER_PIPELINE_H
