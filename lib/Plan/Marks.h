// The discardable attributes by which a planned program says what is what.
// They give identity only: nothing in them is taken as proof of safety.

#ifndef BERTH_PLAN_MARKS_H
#define BERTH_PLAN_MARKS_H

#include "llvm/ADT/StringRef.h"

namespace berth::marks {

/// On the op that makes an arena, or on the argument that is one.
constexpr llvm::StringLiteral arena = "berth.arena";
/// A buffer's name, on the view, cast, allocation or call that makes it.
constexpr llvm::StringLiteral buffer = "berth.buffer";
/// The alignment that a view of an arena needs, or that an arena is given.
constexpr llvm::StringLiteral alignment = "berth.alignment";
/// On a buffer that is left to the program to free, or never freed.
constexpr llvm::StringLiteral unmanaged = "berth.unmanaged";
/// On a deallocation that Berth wrote, and on the ops that only serve one.
constexpr llvm::StringLiteral free = "berth.free";
/// On an assertion that a size is within its bound.
constexpr llvm::StringLiteral check = "berth.check";

/// On a view that is made where the program ends the life of a buffer whose
/// address an external function may have kept.
constexpr llvm::StringLiteral lifetimeEnd = "berth.lifetime_end";
/// On the saving and the restoring of the stack pointer around one iteration.
constexpr llvm::StringLiteral stackScope = "berth.stack_scope";
/// The program's own, on a result of an external function: the caller may use
/// the buffer, but does not own it.
constexpr llvm::StringLiteral lent = "berth.lent";

/// On a buffer that is a callee's arena: the callee's name.
constexpr llvm::StringLiteral frame = "berth.frame";
/// On an argument that the caller provides for a result, and on an arena that
/// is returned as one.
constexpr llvm::StringLiteral result = "berth.result";
/// On a function that stands for the caller, where inputs and results lie in
/// the arena: whether it fills or reads its arguments.
constexpr llvm::StringLiteral io = "berth.io";
/// On the function that gives the size of a workspace: whose it is.
constexpr llvm::StringLiteral workspaceSize = "berth.workspace_size";

/// On a buffer that holds instances of others: how many it or its like hold.
constexpr llvm::StringLiteral slot = "berth.slot";
/// On the op that gives an instance its slot: the alignment that it needs.
constexpr llvm::StringLiteral instance = "berth.instance";
/// On the ops by which Berth takes addresses, only to compare them.
constexpr llvm::StringLiteral compare = "berth.compare";

/// On a C function of the policy, its adapters and their calls: what it does.
constexpr llvm::StringLiteral allocator = "berth.allocator";
constexpr llvm::StringLiteral allocates = "alloc", frees = "free",
                              copies = "copy";
/// The same, for those of berth/Dma.h. Such an adapter takes the operands of
/// the `memref.dma_start` or `memref.dma_wait` that it stands for.
constexpr llvm::StringLiteral starts = "dma_start", waits = "dma_wait";

/// On a routine that counts and frees cells of its own, and on its calls:
/// whether a memref that it returns stays its own, or is the caller's to free.
constexpr llvm::StringLiteral counted = "berth.counted";
constexpr llvm::StringLiteral lends = "lends", handsOver = "hands_over";
/// The same, on a call that keeps its last argument for any length of time.
constexpr llvm::StringLiteral keeps = "keeps";
/// On a checkpointed function: how many forward steps one call of it runs.
constexpr llvm::StringLiteral forwardSteps = "berth.forward_steps";
/// On the same: how many checkpoints each of its loops has.
constexpr llvm::StringLiteral checkpoints = "berth.checkpoints";
/// As `sequence`, for a tape.
constexpr llvm::StringLiteral tape = "berth.tape";
/// On the first of those calls that takes from the heap for a sequence: why.
constexpr llvm::StringLiteral sequence = "berth.sequence";
/// On an indirect call that can only reach functions of the module.
constexpr llvm::StringLiteral internal = "berth.internal";
/// On an argument or a result that was imported as slots: its type to C.
constexpr llvm::StringLiteral table = "berth.table";
/// On the function that a `krnl.entry_point` named.
constexpr llvm::StringLiteral krnlEntry = "krnl.entry_point";

} // namespace berth::marks

#endif // BERTH_PLAN_MARKS_H
