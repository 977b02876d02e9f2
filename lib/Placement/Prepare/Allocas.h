// Keeps stack buffers from overflowing the stack.
//
// A large one becomes an allocation, which is then placed like any other. A
// small one never costs a call of `malloc`. Where a loop makes it, it is made
// once before the loop instead, or in a parallel loop given back by each
// iteration:
//
//   scf.parallel ... {             scf.parallel ... {
//     scf.for ... {                  %top = llvm.intr.stacksave
//       %t = memref.alloca    =>     %t = memref.alloca
//       ...                          scf.for ... { ... }
//     }                              llvm.intr.stackrestore %top
//   }                              }
//
// A `memref.alloca_scope` would say the same, but stock lowering fails on one
// that has control flow.

#ifndef BERTH_PLACEMENT_PREPARE_ALLOCAS_H
#define BERTH_PLACEMENT_PREPARE_ALLOCAS_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// Keeps small stack buffers from growing the stack in loops. Returns whether
/// it changed the function.
bool hoistSmallAllocas(const FunctionAnalyses &analyses,
                       const StorageAssignment &);

/// Turns the other stack buffers that could overflow the stack into
/// allocations. Returns whether there were any.
bool moveAllocasOffStack(const FunctionAnalyses &analyses,
                         const StorageAssignment &);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_ALLOCAS_H
