// Removes the sequence of a *scan*: an `scf.for` that appends one element in
// each iteration to a sequence that starts empty and is then only concatenated.
// The shape of an element must be known before the loop.
//
//   %s = scf.for %i ... iter_args(%so_far = %empty) {
//     %e = ...
//     %more = berth.seq.insert %e into %so_far
//   }
//   %r = berth.seq.concat %s axis 0 stack
//   =>
//   %r = memref.alloc(%count)
//   scf.for %i ... {
//     %part = memref.subview %r[%i, 0]
//     %e = ...
//     memref.copy %e, %part
//   }

#ifndef BERTH_CONVERSION_SEQUENCES_SCANS_H
#define BERTH_CONVERSION_SEQUENCES_SCANS_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth::sequence {

void fuseScans(mlir::ModuleOp module, const Policy &policy);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_SCANS_H
