// Berth's passes and pipelines, for a compiler to add to its own.

#ifndef BERTH_PASSES_H
#define BERTH_PASSES_H

#include "mlir/Pass/Pass.h"

namespace berth {

#define GEN_PASS_DECL
#include "berth/Passes.h.inc"

enum class OptLevel {
  /// Every buffer stays on the heap, and is freed after its last use.
  O0,
  /// Buffers share arenas.
  O1,
};

struct CompileOptions {
  OptLevel level = OptLevel::O1;
  /// The least alignment of each buffer, in bytes: a power of two.
  int64_t alignment = 64;
};

/// `berth-compile`: from TOSA, tensors or memrefs to a planned, checked
/// program.
void buildCompilePipeline(mlir::OpPassManager &manager,
                          const CompileOptions &options = {});

/// `berth-lower-to-llvm`: from a program on memrefs to the LLVM dialect, with a
/// `_mlir_ciface_` wrapper for each public function.
void buildLowerToLLVMPipeline(mlir::OpPassManager &manager);

/// Makes the passes and pipelines known by name.
void registerPasses();

} // namespace berth

#endif // BERTH_PASSES_H
