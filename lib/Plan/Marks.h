// The discardable attributes by which a planned program says what is what.
// They give identity only: nothing in them is taken as proof of safety.

#ifndef BERTH_PLAN_MARKS_H
#define BERTH_PLAN_MARKS_H

#include "llvm/ADT/StringRef.h"

namespace berth::marks {

/// On the allocation of an arena.
constexpr llvm::StringLiteral arena = "berth.arena";
/// A buffer's name, on the view, allocation or call that makes it.
constexpr llvm::StringLiteral buffer = "berth.buffer";
/// On a view of an arena: the alignment that its buffer needs.
constexpr llvm::StringLiteral alignment = "berth.alignment";
/// On a buffer that is left to the program to free, or never freed.
constexpr llvm::StringLiteral unmanaged = "berth.unmanaged";
/// On a deallocation that Berth wrote.
constexpr llvm::StringLiteral free = "berth.free";

} // namespace berth::marks

#endif // BERTH_PLAN_MARKS_H
