// Berth's passes. The pipelines `berth-compile` and `berth-lower-to-llvm` run
// them in order.

#ifndef BERTH_PASSES_TD
#define BERTH_PASSES_TD

include "mlir/Pass/PassBase.td"

// Each takes what the flag of the same name does in `berth compile`.
class Flag<string name, string flag>
    : ListOption<name, flag, "std::string", "As --" # flag # " of berth compile">;

def Smallest : Option<"smallest", "smallest", "bool", "false",
                      "As -Oz of berth compile">;

def ImportPass : Pass<"berth-import", "mlir::ModuleOp"> {
  let summary = "Turn onnx-mlir's and Enzyme's ops into Berth's and upstream's";
  let description = [{
    Takes the `krnl` ops for sequences, pools, constants, copies and regions, and
    Enzyme's caches, gradient cells and adjoints, by their names. Other ops stay. `berth-bufferize` starts with this.
  }];
  let options = [Flag<"align", "align">];
  let dependentDialects = [
    "berth::BerthDialect", "mlir::cf::ControlFlowDialect",
    "mlir::linalg::LinalgDialect", "mlir::scf::SCFDialect",
    "mlir::complex::ComplexDialect", "mlir::ub::UBDialect", "mlir::vector::VectorDialect"
  ];
}

def FlattenCachesPass : Pass<"berth-flatten-caches", "mlir::ModuleOp"> {
  let summary = "Turn memrefs of Enzyme's one-value caches into plain memrefs";
  let description = [{
    Where each cache in a memref gets one push before it is stored and at most
    one pop after it is loaded, the memref holds the values themselves. Enzyme's
    other ops stay. Where that does not hold, a remark says why.
  }];
}

def BufferizePass : Pass<"berth-bufferize", "mlir::ModuleOp"> {
  let summary = "Turn TOSA and tensors into memrefs";
  let description = [{
    Lowers TOSA and elementwise ops to linalg, then runs one-shot bufferization
    with identity layouts. A public function leaves its tensor arguments alone,
    and gives a caller from outside a distinct allocation for each result.
    Sequences and tapes become buffers, and free their own elements; nothing else is freed.
    An op on tensors without a `BufferizableOpInterface` is an error.
  }];
  let options = [
    Flag<"align", "align">, Flag<"entry", "entry">, Flag<"bound", "bound">,
    Flag<"donate", "donate">, Flag<"dma", "dma">, Flag<"budget", "budget">
  ];
}

def ShrinkPass : Pass<"berth-shrink", "mlir::ModuleOp"> {
  let summary = "Rewrite a program to need less memory";
  let description = [{
    Takes a program on memrefs that is not planned, and lowers its max load.
    Results stay bit-identical. It adds next to no time by its own estimate, or
    with `smallest` up to 30%.
  }];
  let options = [Flag<"align", "align">, Smallest];
  let dependentDialects = [
    "mlir::arith::ArithDialect", "mlir::linalg::LinalgDialect",
    "mlir::memref::MemRefDialect", "mlir::scf::SCFDialect"
  ];
}

def StagePass : Pass<"berth-stage", "mlir::ModuleOp"> {
  let summary = "Stage affine nests and linalg ops through a scratchpad";
  let description = [{
    Takes a program on memrefs that is not planned. Tiles its nests where
    dependences allow, and makes them compute from buffers in memory space 1,
    which `memref.dma_start` fills and empties. The buffers and tags that are
    live at once fit `scratchpad`, which must be given; buffers that the program
    has there already are not counted, as `berth-fit` counts them. Nothing is
    freed. What stays in slow memory gets a remark.
  }];
  let options = [Flag<"align", "align">, Flag<"scratchpad", "scratchpad">];
  let dependentDialects = [
    "mlir::affine::AffineDialect", "mlir::arith::ArithDialect",
    "mlir::memref::MemRefDialect", "mlir::scf::SCFDialect",
    "mlir::vector::VectorDialect"
  ];
}

def PlacePass : Pass<"berth-place", "mlir::ModuleOp"> {
  let summary = "Place buffers in arenas, and free the rest";
  let description = [{
    Takes a program on memrefs. Each `memref.alloc` that can be placed becomes a
    `memref.view` of an arena; each other one is freed after its last use. The
    program's own deallocations are replaced, or else left as they are. A
    program that is planned already is planned afresh. A private function may
    get further arguments, by which its callers give it its memory.
  }];
  let options = [
    Flag<"align", "align">, Flag<"entry", "entry">, Flag<"bound", "bound">,
    Flag<"workspace", "workspace">, Flag<"results", "results">,
    Option<"arena", "arena", "bool", "true",
           "Use arenas; without this, every buffer stays on the heap">,
    Option<"reuseResults", "reuse-results", "bool", "false",
           "Place buffers in results that are not yet written, as -O2 does">
  ];
  let dependentDialects = [
    "mlir::arith::ArithDialect", "mlir::cf::ControlFlowDialect",
    "mlir::LLVM::LLVMDialect", "mlir::memref::MemRefDialect",
    "mlir::scf::SCFDialect"
  ];
}

def FitPass : Pass<"berth-fit", "mlir::ModuleOp"> {
  let summary = "Shrink and place, within a budget if one is given";
  let description = [{
    Does what `berth-shrink`, `berth-stage` and `berth-place` do, but looks at
    the real size of each arena and tries again where that is too large. Fails if
    the budget or the scratchpad's capacity is not met.
  }];
  let options = [
    Flag<"align", "align">, Flag<"entry", "entry">, Flag<"bound", "bound">,
    Flag<"workspace", "workspace">, Flag<"results", "results">,
    Flag<"budget", "budget">, Flag<"scratchpad", "scratchpad">, Flag<"io", "io">,
    Smallest
  ];
  let dependentDialects = [
    "mlir::affine::AffineDialect", "mlir::LLVM::LLVMDialect",
    "mlir::arith::ArithDialect", "mlir::cf::ControlFlowDialect",
    "mlir::linalg::LinalgDialect", "mlir::memref::MemRefDialect",
    "mlir::scf::SCFDialect", "mlir::vector::VectorDialect"
  ];
}

def LowerDmaPass : Pass<"berth-lower-dma", "mlir::ModuleOp"> {
  let summary = "Turn DMA ops into calls of a C interface, or into copies";
  let description = [{
    Takes the `dma_start` and `dma_wait` of `memref` and of `affine`. With
    `dma=calls`, the default, they call the functions of `berth/Dma.h`. With
    `dma=copy`, each start copies at once; give `copy-fn` too if
    `berth-apply-policy` is to take those copies over. Run it after placement.
  }];
  let options = [Flag<"dma", "dma">, Flag<"copyFn", "copy-fn">];
  let dependentDialects = [
    "mlir::arith::ArithDialect", "mlir::func::FuncDialect",
    "mlir::linalg::LinalgDialect", "mlir::LLVM::LLVMDialect",
    "mlir::memref::MemRefDialect", "mlir::scf::SCFDialect"
  ];
}

def ApplyPolicyPass : Pass<"berth-apply-policy", "mlir::ModuleOp"> {
  let summary = "Allocate, free and copy by the user's functions or ops";
  let description = [{
    Replaces each `memref.alloc`, `memref.dealloc` and `memref.copy` for which
    the policy has something else. Run it last: placement knows only those ops.
  }];
  let options = [
    Flag<"align", "align">, Flag<"allocFn", "alloc-fn">,
    Flag<"freeFn", "free-fn">, Flag<"copyFn", "copy-fn">
  ];
  let dependentDialects = [
    "mlir::arith::ArithDialect", "mlir::cf::ControlFlowDialect",
    "mlir::func::FuncDialect", "mlir::LLVM::LLVMDialect", "mlir::scf::SCFDialect"
  ];
}

def VerifyPass : Pass<"berth-verify", "mlir::ModuleOp"> {
  let summary = "Check the placement of a finished program";
  let description = [{
    Fails on buffers that overlap while live, views that are misaligned or out
    of bounds, leaks, double frees, uses after a free, and wrong counts of
    sequences and tapes. Warns of what it cannot prove. Changes nothing.
  }];
}

def UnplanPass : Pass<"berth-unplan", "mlir::ModuleOp"> {
  let summary = "Give each placed buffer an allocation of its own again";
  let description = [{
    Removes the arenas and the deallocations that `berth-place` wrote.
  }];
  let dependentDialects = ["mlir::memref::MemRefDialect"];
}

def PoisonPass : Pass<"berth-poison", "mlir::ModuleOp"> {
  let summary = "Fill each buffer of an arena with 0xFF where it dies";
  let description = [{
    A later use of the buffer then shows in the results. Buffers whose address
    is taken are left alone.
  }];
  let dependentDialects = [
    "mlir::arith::ArithDialect", "mlir::linalg::LinalgDialect"
  ];
}

def OutlineKernelsPass : Pass<"berth-outline-kernels", "mlir::ModuleOp"> {
  let summary = "Tell LLVM that the buffers of each op are disjoint";
  let description = [{
    Views of one arena look to LLVM as if they may overlap, which slows their
    loops. This moves each linalg op, loop nest or call into a function that
    takes its buffers as `noalias` pointers, a promise that holds for that op
    alone.

    Run it on a planned program, before `scf` is lowered. It adds LLVM ops and
    casts that go with `convert-to-llvm` and `reconcile-unrealized-casts`. Loops
    made of `cf` branches are not outlined, nor is an op that may start or wait
    for a transfer.
  }];
  let dependentDialects = [
    "mlir::func::FuncDialect", "mlir::LLVM::LLVMDialect"
  ];
}

#endif // BERTH_PASSES_TD
