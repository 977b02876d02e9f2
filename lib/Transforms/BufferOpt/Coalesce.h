// Coalescing makes one buffer of two, where one op is the last to use the first
// and the first to use the second.
//
//     %b = memref.alloc()
//     linalg.exp ins(%a) outs(%b)      ->      linalg.exp ins(%a) outs(%a)
//     use(%b)                                  use(%a)
//
// The one buffer lives where either did, so the load does not rise as long as
// it is stored as they were.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_COALESCE_H
#define BERTH_TRANSFORMS_BUFFEROPT_COALESCE_H

#include "Transforms/BufferOpt/RewriteContext.h"

namespace berth::bufferopt {

/// An op that reads `from` and writes every element of `to`, and that would do
/// the same if the two were one.
struct CoalescingCandidate {
  mlir::Operation *op = nullptr;
  mlir::Value from, to;
};

/// Whether the program would give the same results with the two coalesced.
bool canCoalesce(const CoalescingCandidate &candidate, RewriteContext &context);

/// Whether a candidate that can be coalesced would surely take no more memory.
bool isWorthCoalescing(const CoalescingCandidate &candidate,
                       RewriteContext &context);

void coalesce(const CoalescingCandidate &candidate, RewriteContext &context);

/// Whether `from` is what a loop carries into its body, and `to` is allocated
/// there to be carried in its stead. Coalesced, they need no second slot.
bool closesLoop(const TrackedBuffer &from, const TrackedBuffer &to);

/// Whether `memref` can stand for `allocation` whatever its users are: it is
/// all of a local buffer, with the same type and alignment.
bool canStandFor(mlir::Value memref, mlir::Value allocation,
                 const RewriteContext &context);

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_COALESCE_H
