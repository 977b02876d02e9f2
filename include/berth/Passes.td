// Berth's passes. The pipelines `berth-compile` and `berth-lower-to-llvm` run
// them in order.

#ifndef BERTH_PASSES_TD
#define BERTH_PASSES_TD

include "mlir/Pass/PassBase.td"

//===- Options ------------------------------------------------------------===//
//
// Their types are in PassOptions.h. `ConfiguredPass` finds these by their C++
// names, and converts between them and `CompileOptions`.

def Align : ListOption<"align", "align", "::berth::AlignOption",
    "The least alignment of a buffer: [SPACE=]POWER-OF-2,...">;
def AllocFn : ListOption<"allocFn", "alloc-fn", "::berth::CFunctionOption",
    "Allocate by a function like aligned_alloc: [SPACE=]C-NAME,...">;
def Bound : ListOption<"bound", "bound", "::berth::BoundOption",
    "Upper bounds of the entry's dimensions and integers: ARG:DIM=N|ARG=N,...">;
def Budget : Option<"budget", "budget", "::berth::SizeOption", "",
    "The most that the entry function's arena may take: SIZE">;
def CopyFn : ListOption<"copyFn", "copy-fn", "::berth::CFunctionOption",
    "Copy by a function like memcpy: [SPACE=]C-NAME,...">;
def Donate : ListOption<"donate", "donate", "::berth::DonateOption",
    "The arguments that may be overwritten or returned: ARG,...|all">;
def EarlyDma : Option<"dma", "dma", "::berth::DmaOption", "",
    "Keep DMA ops, or turn them into copies: ops|copy">;
def Entry : Option<"entry", "entry", "::berth::NameOption", "",
    "The entry function: NAME">;
def FreeFn : ListOption<"freeFn", "free-fn", "::berth::CFunctionOption",
    "Free by a function like free: [SPACE=]C-NAME,...">;
def Io : Option<"io", "io", "::berth::IoOption", "",
    "Where the inputs and the results lie: arg|arena">;
def OptLevel : Option<"optLevel", "opt-level", "::berth::LevelOption",
    "::berth::OptLevel::O2", "As -O of berth compile: 0|1|2|z">;
def Results : Option<"results", "results", "::berth::ResultsOption", "",
    "Who provides the buffers for results: heap|arg">;
def Scratchpad : Option<"scratchpad", "scratchpad", "::berth::SizeOption", "",
    "The capacity of memory space 1: SIZE">;
def Smallest : Option<"smallest", "smallest", "bool", "false",
    "As -Oz of berth compile">;
def Workspace : ListOption<"workspace", "workspace", "::berth::WorkspaceOption",
    "Who provides an arena: [SPACE=]heap|arg|static,...">;

/// A pass that may write ops of any dialect that Berth works in.
class RewritingPass<string name> : Pass<name, "mlir::ModuleOp"> {
  let dependentDialects = [
    "berth::BerthDialect", "mlir::affine::AffineDialect",
    "mlir::arith::ArithDialect", "mlir::bufferization::BufferizationDialect",
    "mlir::cf::ControlFlowDialect", "mlir::complex::ComplexDialect",
    "mlir::func::FuncDialect", "mlir::linalg::LinalgDialect",
    "mlir::LLVM::LLVMDialect", "mlir::math::MathDialect",
    "mlir::memref::MemRefDialect", "mlir::scf::SCFDialect",
    "mlir::tensor::TensorDialect", "mlir::ub::UBDialect",
    "mlir::vector::VectorDialect"
  ];
}

//===- From the input to memrefs ------------------------------------------===//

def SetTargetPass : Pass<"berth-set-target", "mlir::ModuleOp"> {
  let summary = "Record on the module the machine that it is planned for";
  let description = [{
    Sets the module's triple, data layout, index width and description of the
    CPU, as `--target` and `--cpu` of `berth compile` do. With no `target`, the
    module keeps the triple that it has, or else gets this machine's.
  }];
  let options = [
    Option<"target", "target", "::berth::NameOption", "",
           "LLVM's name of the target: TRIPLE">,
    Option<"cpu", "cpu", "::berth::NameOption", "",
           "The processor: NAME|native">
  ];
  let dependentDialects = ["mlir::DLTIDialect", "mlir::LLVM::LLVMDialect"];
}

def CheckInputPass : Pass<"berth-check-input", "mlir::ModuleOp"> {
  let summary = "Refuse a program that is past Berth's limits";
  let description = [{
    Fails on nesting, ranks and sizes that are too large, and on a tensor whose
    encoding is no memory space. Changes nothing.
  }];
}

def LowerTosaPass : Pass<"berth-lower-tosa", "mlir::ModuleOp"> {
  let summary = "Turn TOSA and quantized types into linalg on tensors";
  let description = [{
    Run it before anything that folds, since some of upstream's folds of TOSA
    change values. An op that has no lowering is an error.
  }];
}

def PrepareInputPass : RewritingPass<"berth-prepare-input"> {
  let summary = "Rewrite the ops that upstream's bufferization gets wrong";
  let description = [{
    Applies the [workarounds](upstream.md) that must come before any of
    upstream's passes.
  }];
}

def ImportPass : RewritingPass<"berth-import"> {
  let summary = "Turn onnx-mlir's and Enzyme's ops into Berth's and upstream's";
  let description = [{
    Takes the `krnl` ops for sequences, pools, constants, copies and regions,
    and Enzyme's caches, gradient cells and adjoints, by their names. Other ops
    stay.
  }];
  let options = [Align, CopyFn];
}

def FlattenCachesPass : Pass<"berth-flatten-caches", "mlir::ModuleOp"> {
  let summary = "Turn memrefs of Enzyme's one-value caches into plain memrefs";
  let description = [{
    Where each cache in a memref gets one push before it is stored and at most
    one pop after it is loaded, the memref holds the values themselves. Enzyme's
    other ops stay. Where that does not hold, a remark says why.
  }];
}

def PrepareTapesPass : RewritingPass<"berth-prepare-tapes"> {
  let summary = "Make tapes ready for bufferization";
  let description = [{
    Takes a program on tensors. Brings each tape into one function where it can,
    and has tapes hold memrefs in place of tensors.
  }];
}

def PrepareSequencesPass : RewritingPass<"berth-prepare-sequences"> {
  let summary = "Make sequences ready for bufferization";
  let description = [{
    Takes a program on tensors. Checks and folds the ops on sequences, and gives
    exported and external functions their C signatures. Marks the arguments that
    never change as `berth.immutable`, for `berth-lower-sequences`.
  }];
  let options = [OptLevel, Align, CopyFn, Entry, Bound, Donate];
}

def MarkArgumentsPass : Pass<"berth-mark-arguments", "mlir::ModuleOp"> {
  let summary = "Record which arguments of public functions may overlap";
  let description = [{
    Sets `berth.donated` and `berth.tensor`. Run it before bufferization, which
    forgets both facts.
  }];
  let options = [Entry, Bound, Donate];
  let dependentDialects = ["berth::BerthDialect"];
}

def BufferizeTensorsPass : RewritingPass<"berth-bufferize-tensors"> {
  let summary = "Run one-shot bufferization";
  let description = [{
    Turns elementwise ops on tensors into linalg ops, and then each tensor into
    a memref with the identity layout. Frees nothing.
  }];
  let options = [Align, Entry, Bound, Donate];
}

def LowerSequencesPass : RewritingPass<"berth-lower-sequences"> {
  let summary = "Turn sequences into buffers";
  let description = [{
    Takes a program on memrefs. A [sequence](sequences.md) with bounds gets a
    pool, which is one buffer to plan. Any other stays on the heap.
  }];
  let options = [OptLevel, Align, CopyFn, Entry, Bound, Donate];
}

def DropIdleCarriesPass : RewritingPass<"berth-drop-idle-carries"> {
  let summary = "Stop loops from carrying a memref that never changes";
  let description = [{
    Removes each iteration argument of an `scf.for` that is the same memref in
    all iterations.
  }];
}

def SimplifyTapesPass : RewritingPass<"berth-simplify-tapes"> {
  let summary = "Take off the tapes what need not be there";
  let description = [{
    Takes a program on memrefs, and recomputes cheap values in place of saving
    them. With a `budget`, it also inlines the callees that push, so that their
    loops can get checkpoints.
  }];
  let options = [OptLevel, Align, CopyFn, Entry, Bound, Budget];
}

def LowerTapesPass : RewritingPass<"berth-lower-tapes"> {
  let summary = "Turn tapes into buffers";
  let description = [{
    Takes a program on memrefs. A [tape](tapes.md) whose depth is known on entry
    becomes one buffer to plan. Any other grows in chunks on the heap.
  }];
  let options = [
    OptLevel, Align, CopyFn, Entry, Bound,
    Option<"checkpoints", "checkpoints", "unsigned", "0",
           "Replay loops from so many checkpoints; 0 keeps their tapes whole">
  ];
}

def FinishBufferizePass : RewritingPass<"berth-finish-bufferize"> {
  let summary = "Make a program on memrefs ready to plan and to lower";
  let description = [{
    Gives a caller from outside a distinct allocation for each result, flattens
    layouts, and rewrites the ops that stock lowering gets wrong.
  }];
  let options = [Align, CopyFn, Entry, Bound, Donate, EarlyDma];
}

def BufferizePass : RewritingPass<"berth-bufferize"> {
  let summary = "Turn TOSA and tensors into memrefs";
  let description = [{
    Runs [the passes](integrating.md#the-order-of-the-passes) that leave a
    program on memrefs. It lowers TOSA and elementwise ops to linalg, then runs
    one-shot bufferization with identity layouts. A public function leaves its
    tensor arguments alone, and gives a caller from outside a distinct
    allocation for each result. Sequences and tapes become buffers, and free
    their own elements; nothing else is freed. An op on tensors without a
    `BufferizableOpInterface` is an error.

    With a `budget`, a program that has tapes is searched as by `berth-fit`, to
    choose its checkpoints. `workspace`, `results`, `scratchpad` and `io` serve
    only that search.
  }];
  let options = [
    Align, Entry, Bound, Donate, EarlyDma, Budget, OptLevel, CopyFn, Workspace,
    Results, Scratchpad, Io
  ];
}

//===- Planning -----------------------------------------------------------===//

def MoveIoIntoArenaPass : RewritingPass<"berth-move-io-into-arena"> {
  let summary = "Turn the entry function's inputs and results into buffers";
  let description = [{
    Takes the memrefs out of the entry function's signature, as `--io arena`
    does. Calls of two external functions stand for the caller, who fills and
    reads them. The arguments that are left get new numbers.
  }];
  let options = [Align, CopyFn, Entry, Bound, Donate];
}

def AlignAsAssumedPass : Pass<"berth-align-as-assumed", "mlir::ModuleOp"> {
  let summary = "Give each buffer the alignment that the program assumes of it";
  let description = [{
    Follows each `memref.assume_alignment`, aligned access and `llvm.align` back
    to the allocations and globals that it may be about.
  }];
}

def ReduceLoadPass : RewritingPass<"berth-reduce-load"> {
  let summary = "Apply the rewrites that lower the max load";
  let description = [{
    The [rewrites](rewrites.md) of `berth-shrink`, for a program that is not
    planned. `slowdown` and `target-load` are for the entry function and all
    that it calls; the search of `berth-fit` varies them.
  }];
  let options = [
    Align, Smallest, Entry, Bound, Workspace, Results,
    Option<"slowdown", "slowdown", "::berth::SlowdownOption", "",
           "The time that may be added: by-level|negligible|moderate|any">,
    Option<"targetLoad", "target-load", "::berth::SizeOption", "",
           "Take the fastest program with this max load, not the least: SIZE">
  ];
}

def ShrinkPass : RewritingPass<"berth-shrink"> {
  let summary = "Rewrite a program to need less memory";
  let description = [{
    Takes a program on memrefs, and lowers its max load: it runs `berth-unplan`
    and `berth-reduce-load`. Results stay bit-identical. It adds next to no time
    by its own estimate, or with `smallest` up to 30%.
  }];
  let options = [Align, Smallest, Entry, Bound, Workspace, Results];
}

def StageNestsPass : RewritingPass<"berth-stage-nests"> {
  let summary = "Tile nests, and write the transfers to and from a scratchpad";
  let description = [{
    The [staging](scratchpad.md) of `berth-stage`, for a program that is not
    planned. The search of `berth-fit` varies `scratchpad`.
  }];
  let options = [Align, Scratchpad, Entry, Bound];
}

def StagePass : RewritingPass<"berth-stage"> {
  let summary = "Stage affine nests and linalg ops through a scratchpad";
  let description = [{
    Takes a program on memrefs, and runs `berth-unplan` and `berth-stage-nests`.
    Tiles its nests where dependences allow, and makes them compute from buffers
    in memory space 1, which `memref.dma_start` fills and empties. The buffers
    and tags that are live at once fit `scratchpad`, which must be given;
    buffers that the program has there already are not counted, as `berth-fit`
    counts them. Nothing is freed. What stays in slow memory gets a remark.
  }];
  let options = [Align, Scratchpad, Entry, Bound];
}

def PlacePass : RewritingPass<"berth-place"> {
  let summary = "Place buffers in arenas, and free the rest";
  let description = [{
    Takes a program on memrefs. Each `memref.alloc` that can be placed becomes a
    `memref.view` of an arena; each other one is freed after its last use. The
    program's own deallocations are replaced, or else left as they are. A
    program that is planned already is planned afresh. A private function may
    get further arguments, by which its callers give it its memory. With a
    `scratchpad`, heap buffers in memory space 1 are freed in a stack's order.
  }];
  let options = [
    Align, Entry, Bound, Workspace, Results,
    Option<"arena", "arena", "bool", "true",
           "Use arenas; without this, every buffer stays on the heap">,
    Option<"reuseResults", "reuse-results", "bool", "false",
           "Place buffers in results that are not yet written, as -O2 does">,
    Scratchpad
  ];
}

def CloseArenaIoPass : Pass<"berth-close-arena-io", "mlir::ModuleOp"> {
  let summary = "Check that inputs and results have fixed places in the arena";
  let description = [{
    Follows placement, if `berth-move-io-into-arena` came before it. The two
    functions that stand for the caller get empty bodies.
  }];
}

def FitPass : RewritingPass<"berth-fit"> {
  let summary = "Shrink and place, within a budget if one is given";
  let description = [{
    Does what `berth-shrink`, `berth-stage` and `berth-place` do, but looks at
    the real size of each arena and [tries again](budgets.md#the-search) where
    that is too large. Fails if the budget or the scratchpad's capacity is not
    met.

    With `lower-tapes`, as in `berth-compile`, it takes the program that
    `berth-lower-sequences` leaves. Each trial then starts with
    `berth-lower-tapes` and `berth-finish-bufferize`, and the search chooses the
    checkpoints too.
  }];
  let options = [
    Align, Entry, Bound, Workspace, Results, Budget, Scratchpad, Io, Smallest,
    OptLevel, Donate, CopyFn,
    Option<"lowerTapes", "lower-tapes", "bool", "false",
           "Lower the tapes and finish bufferization within the search">
  ];
}

def UnplanPass : Pass<"berth-unplan", "mlir::ModuleOp"> {
  let summary = "Give each placed buffer an allocation of its own again";
  let description = [{
    Removes the arenas and the deallocations that `berth-place` wrote.
  }];
  let dependentDialects = ["mlir::memref::MemRefDialect"];
}

//===- After planning -----------------------------------------------------===//

def VerifyPass : Pass<"berth-verify", "mlir::ModuleOp"> {
  let summary = "Check the placement of a finished program";
  let description = [{
    Fails on buffers that overlap while live, views that are misaligned or out
    of bounds, leaks, double frees, uses after a free, and wrong counts of
    sequences and tapes. Warns of what it cannot prove. Changes nothing.
  }];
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

def LowerDmaPass : RewritingPass<"berth-lower-dma"> {
  let summary = "Turn DMA ops into calls of a C interface, or into copies";
  let description = [{
    Takes the `dma_start` and `dma_wait` of `memref` and of `affine`. With
    `dma=calls`, the default, they call the functions of `berth/Dma.h`. With
    `dma=copy`, each start copies at once; give `copy-fn` too if
    `berth-apply-policy` is to take those copies over. Run it after placement.
  }];
  let options = [
    Option<"dma", "dma", "::berth::DmaOption", "::berth::Dma::Calls",
           "Keep DMA ops, call an engine in C, or copy: ops|calls|copy">,
    CopyFn
  ];
}

def ApplyPolicyPass : RewritingPass<"berth-apply-policy"> {
  let summary = "Allocate, free and copy by the user's functions or ops";
  let description = [{
    Replaces each `memref.alloc`, `memref.dealloc` and `memref.copy` for which
    the policy has something else. Run it last: placement knows only those ops.
  }];
  let options = [Align, AllocFn, FreeFn, CopyFn];
}

def CheckArgumentsPass : RewritingPass<"berth-check-arguments"> {
  let summary = "Stop a call whose buffers are misaligned or overlap";
  let description = [{
    Writes [the assertions](calling.md#when-a-call-stops) at the start of each
    public function that takes a result or a workspace, or is donated to.
  }];
  let options = [
    Align, Entry, Donate,
    Option<"forC", "for-c", "bool", "false",
           "Check the entry function in any case, as for a C header">
  ];
}

//===- To the LLVM dialect ------------------------------------------------===//

def HoistStackScopesPass : Pass<"berth-hoist-stack-scopes", "mlir::ModuleOp"> {
  let summary = "Give all iterations of a parallel loop one stack buffer";
  let description = [{
    Moves the static `memref.alloca` ops of such iterations to the start of the
    function. That is right only if the iterations then run in order, as they do
    after `berth-lower-to-llvm`.
  }];
}

def LegalizeOpsPass : RewritingPass<"berth-legalize-ops"> {
  let summary = "Rewrite the ops that any lowering by stock passes gets wrong";
  let description = [{
    Applies the same [workarounds](upstream.md) as the end of
    `berth-finish-bufferize`, for a program that did not come through that.
  }];
}

def PrepareForLLVMPass : RewritingPass<"berth-prepare-for-llvm"> {
  let summary = "Set linkages, and rewrite what the following passes refuse";
  let description = [{
    Asks for a C wrapper for each public function and hides the private ones.
    Flattens nested modules, turns strided copies into loops, and applies the
    [workarounds](upstream.md) that only `berth-lower-to-llvm` needs.
  }];
}

def OrderLoopsPass : Pass<"berth-order-loops", "mlir::ModuleOp"> {
  let summary = "Order the loops of linalg ops so that the innermost vectorizes";
  let description = [{
    Takes the order that is cheapest on the module's target. Each sum keeps its
    order, and so its bits. An op whose output may overlap another operand is
    left alone.
  }];
}

def UnrollTransfersPass : RewritingPass<"berth-unroll-transfers"> {
  let summary = "Unroll vector transfers for a 32-bit target";
  let description = [{
    Leaves only transfers of one dimension, since upstream lowers the others
    with an index of 64 bits. Does nothing for any other target.
  }];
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

def ConvertForTargetPass : Pass<"berth-convert-to-llvm", "mlir::ModuleOp"> {
  let summary = "Convert to the LLVM dialect, with the target's index width";
  let description = [{
    Runs upstream's conversions of `vector`, `math` and all other dialects as
    one step, since their result is valid only once it is mended. A failed
    assertion writes to standard error, or traps on bare metal.
  }];
}

#endif // BERTH_PASSES_TD
