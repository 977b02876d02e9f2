// Marks: the discardable attributes by which a program says what its ops and
// arguments stand for. They are part of the stored format of planned IR.
//
//     %arena = memref.alloc() {berth.arena} : memref<1024xi8>
//     %a = memref.view %arena[%c0][] {berth.buffer = "a", berth.alignment = 64}
//
// The dialect verifies the type of each mark, and what kind of site it is on.

#ifndef BERTH_DIALECT_MARKS_H
#define BERTH_DIALECT_MARKS_H

#include "Dialect/MarkKinds.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// What a C function of the policy or of berth/Dma.h does. The adapter of a DMA
/// function takes the operands of the `memref` op that it stands for.
enum class AllocatorRole { Alloc, Free, Copy, DmaStart, DmaWait };

/// What a routine of sequences or tapes does with memrefs.
enum class CountedRole {
  /// A memref that it returns stays its own.
  Lends,
  /// A memref that it returns is the caller's to free.
  HandsOver,
  /// It keeps its last argument for any length of time.
  Keeps,
};

/// What the caller does with buffers that lie in the arena under `--io arena`.
enum class IoRole { Fills, Reads };

namespace marks {

//===- Written by placement -----------------------------------------------===//

/// An arena: on the op that makes it, or on the argument that is one.
constexpr UnitMark arena{{"berth.arena"}};
/// A buffer's name, on the view, cast, allocation or call that makes it.
constexpr StringMark buffer{{"berth.buffer"}};
/// The alignment that a view of an arena needs, or that an argument is given.
constexpr IntegerMark alignment{{"berth.alignment"}};
/// A buffer that is left to the program to free, or never freed.
constexpr UnitMark unmanaged{{"berth.unmanaged"}};
/// A deallocation that Berth wrote, or an op that only serves one.
constexpr UnitMark free{{"berth.free"}};
/// An assertion of Berth's, such as that a size is within its bound.
constexpr UnitMark check{{"berth.check"}};
/// The name of the callee whose workspace a buffer is.
constexpr StringMark frame{{"berth.frame"}};
/// An argument that the caller provides for a result, or an arena that is
/// returned as one. Where the caller is outside, it has the result's number.
constexpr OptionalIntegerMark result{{{"berth.result"}}};
/// The name of the function whose workspace size this function returns.
constexpr StringMark workspaceSize{{"berth.workspace_size"}};
/// A buffer that holds instances of others: how many it and its peers hold.
constexpr IntegerMark slot{{"berth.slot"}};
/// The op that gives an instance its slot, with the alignment that it needs.
constexpr IntegerMark instance{{"berth.instance"}};
/// The saving or the restoring of the stack pointer around one iteration.
constexpr UnitMark stackScope{{"berth.stack_scope"}};

//===- Written by the policy ----------------------------------------------===//

inline constexpr llvm::StringLiteral allocatorWords[] = {
    "alloc", "free", "copy", "dma_start", "dma_wait"};
/// A C function of the policy or of berth/Dma.h, an adapter of one, or a call.
constexpr EnumMark<AllocatorRole> allocator{{"berth.allocator"},
                                            allocatorWords};

//===- The boundary with the caller ---------------------------------------===//

/// A result of an external function that the caller may use but does not own.
/// The user writes this mark.
constexpr UnitMark lent{{"berth.lent"}};
/// An argument that the function may overwrite.
constexpr UnitMark donated{{"berth.donated"}};
/// An argument that was a tensor, in a function that also takes memrefs.
constexpr UnitMark tensor{{"berth.tensor"}};
inline constexpr llvm::StringLiteral ioWords[] = {"fills", "reads"};
/// A function that stands for the caller under `--io arena`.
constexpr EnumMark<IoRole> io{{"berth.io"}, ioWords};
/// The number of the input that an argument of such a function is.
constexpr IntegerMark input{{"berth.input"}};
/// The number of the result that an argument of such a function is.
constexpr IntegerMark output{{"berth.output"}};
/// An op that takes an address only to compare it.
constexpr UnitMark compare{{"berth.compare"}};
/// A view that stands where the program ends the life of a buffer whose address
/// an external function may have kept.
constexpr UnitMark lifetimeEnd{{"berth.lifetime_end"}};
/// The function that a `krnl.entry_point` named.
constexpr UnitMark krnlEntry{{"krnl.entry_point"}};

//===- Sequences and tapes ------------------------------------------------===//

inline constexpr llvm::StringLiteral countedWords[] = {"lends", "hands_over",
                                                       "keeps"};
/// A routine that counts references and frees its own blocks, or a call of one.
constexpr EnumMark<CountedRole> counted{{"berth.counted"}, countedWords};
/// An argument whose reference such a routine consumes.
constexpr UnitMark consumed{{"berth.consumed"}};
/// An argument that does not change while its function runs. It lasts from the
/// preparation of sequences to their lowering.
constexpr UnitMark immutable{{"berth.immutable"}};
/// A module whose sequences are prepared for bufferization, and yet to be
/// lowered.
constexpr UnitMark sequencesPrepared{{"berth.sequences_prepared"}};
/// A module whose tapes are prepared for bufferization, and yet to be lowered.
constexpr UnitMark tapesPrepared{{"berth.tapes_prepared"}};
/// Why a sequence is on the heap, on the first call that allocates for it.
constexpr StringMark sequence{{"berth.sequence"}};
/// Why a tape is on the heap, on the call that creates it.
constexpr StringMark tape{{"berth.tape"}};
/// How many checkpoints each replayed loop of a function has.
constexpr IntegerMark checkpoints{{"berth.checkpoints"}};
/// How many forward steps one call of a checkpointed function runs.
constexpr IntegerMark forwardSteps{{"berth.forward_steps"}};
/// An indirect call that can only reach functions of the module.
constexpr UnitMark internal{{"berth.internal"}};
/// The type that C sees of an argument or a result that was imported as slots.
constexpr TypeMark table{{"berth.table"}};

} // namespace marks

/// Whether placement or the policy has left a mark in `module`.
bool hasPlanMarks(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_DIALECT_MARKS_H
