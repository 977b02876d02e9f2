// Multi-buffering. Allocations that flow into one value form a *phi web*, as a
// loop's old and new buffers do, or those of two branches. Each would live as
// long as that value. Instead they share a few *slots*:
//
//                                         %s0 = memref.alloc() {berth.slot = 2}
//   %a = memref.alloc()                   %s1 = memref.alloc() {berth.slot = 2}
//   scf.for ... iter_args(%old = %a) {    scf.for ... iter_args(%old = %s0) {
//     %new = memref.alloc()          =>     %new = %old is not %s0 ? %s0 : %s1
//     scf.yield %new                        scf.yield %new
//   }                                     }
//
// Each allocation takes the first slot that none of the owners that are live
// there has. So one slot more than such owners is enough, and the choice is a
// few comparisons of addresses, with no state to carry.

#ifndef BERTH_PLACEMENT_PREPARE_MULTIBUFFER_H
#define BERTH_PLACEMENT_PREPARE_MULTIBUFFER_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// The most slots that a group has. A choice takes code quadratic in this.
constexpr size_t maxSlots = 16;

/// Gives slots to the allocations that need several instances, or that take
/// less room together. Returns whether there were any.
bool multiBuffer(const FunctionAnalyses &analyses,
                 const StorageAssignment &assignment);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_MULTIBUFFER_H
