// Keeps the lifetimes that a program states for buffers which it gives to
// external code. That code may keep the address until the program frees the
// buffer, or until a stack buffer's scope ends. Planning takes such frees out,
// so an op that uses the buffer is put there first:
//
//   call @set_table(%t)         call @set_table(%t)
//   call @look_up(%key)    =>   call @look_up(%key)
//   memref.dealloc %t           %end = memref.reinterpret_cast %t ...
//                                   {berth.lifetime_end}
//                               memref.prefetch %end[]
//                               memref.dealloc %t
//
// A prefetch is the one stock op that uses a memref, changes nothing, and is
// never erased as dead; it cannot bear the mark itself, since its parser takes
// no attributes. Both stay in the planned program, for the verifier and for a
// later compile.

#ifndef BERTH_TRANSFORMS_BOUNDARY_LIFETIMEENDS_H
#define BERTH_TRANSFORMS_BOUNDARY_LIFETIMEENDS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Writes those ops, where they are not there yet.
void markLifetimeEnds(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_LIFETIMEENDS_H
