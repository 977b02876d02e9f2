// Berth's passes and pipelines, for a compiler to add to its own.

#ifndef BERTH_PASSES_H
#define BERTH_PASSES_H

#include "berth/PassOptions.h"
#include "mlir/Pass/Pass.h"

namespace berth {

#define GEN_PASS_DECL
#include "berth/Passes.h.inc"

/// Return the passes of these names. Each takes from `options` what it has a
/// pass option for, and the policy's callbacks.
std::unique_ptr<mlir::Pass> createBufferizePass(const CompileOptions &options);
std::unique_ptr<mlir::Pass> createShrinkPass(const CompileOptions &options);
std::unique_ptr<mlir::Pass> createPlacePass(const CompileOptions &options);
std::unique_ptr<mlir::Pass> createFitPass(const CompileOptions &options);
std::unique_ptr<mlir::Pass> createLowerDmaPass(const CompileOptions &options);
std::unique_ptr<mlir::Pass> createApplyPolicyPass(const Policy &policy);

/// `berth-compile`: from TOSA, tensors or memrefs to a planned, checked
/// program.
void buildCompilePipeline(mlir::OpPassManager &manager,
                          const CompileOptions &options = {});

/// `berth-lower-to-llvm`: from a program on memrefs to the LLVM dialect, with a
/// `_mlir_ciface_` wrapper for each public function. DMA ops become calls of
/// berth/Dma.h.
void buildLowerToLLVMPipeline(mlir::OpPassManager &manager);

/// Adds the `berth` dialect, and stand-ins for `krnl` and `enzyme` unless
/// `registry` has that already.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes the passes and pipelines known by name.
void registerPasses();

} // namespace berth

#endif // BERTH_PASSES_H
