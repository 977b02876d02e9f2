// The parts of `berth-compile`, for the command line, which needs to look
// between them and to see what they found.

#ifndef BERTH_COMPILER_PIPELINE_H
#define BERTH_COMPILER_PIPELINE_H

#include "Compiler/Fit.h"
#include "Verify/Verify.h"
#include "berth/Passes.h"

namespace berth {

struct Outcome : Fitting {
  Verdict verdict;
};

/// To a program on memrefs that frees nothing: the unplanned program.
void addBufferizePasses(mlir::OpPassManager &manager,
                        const CompileOptions &options);

/// To the planned and checked program. `outcome` may be null.
void addPlacePasses(mlir::OpPassManager &manager, const CompileOptions &options,
                    Outcome *outcome);

/// To the program that the user asked for: with DMA ops lowered, the policy
/// applied, and the caller's buffers checked. `isForC` says that the entry
/// function gets a C header.
void addFinishPasses(mlir::OpPassManager &manager,
                     const CompileOptions &options, bool isForC = false);

std::unique_ptr<mlir::Pass> createFitPass(const CompileOptions &options,
                                          Fitting *fitting);
std::unique_ptr<mlir::Pass>
createCheckArgumentsPass(const CompileOptions &options, bool isForC);
/// With a verdict to fill in, it counts what is unproven and does not list it.
std::unique_ptr<mlir::Pass> createVerifyPass(Verdict *verdict);

} // namespace berth

#endif // BERTH_COMPILER_PIPELINE_H
