// Brings the loops that use tapes into the one form that the other steps know:
// `scf.for`, whose iterations run in order.
//
//   scf.parallel (%i) = ... {          scf.for %i = ... {
//     berth.tape.push %tape, %x   =>     berth.tape.push %tape, %x

#ifndef BERTH_CONVERSION_TAPES_LOOPS_H
#define BERTH_CONVERSION_TAPES_LOOPS_H

#include "Conversion/Tapes/TapeOps.h"

namespace berth::tape {

/// Lowers each `affine` nest that uses a tape to `scf`.
void lowerAffineNests(mlir::FunctionOpInterface function);

/// Makes sequential each parallel loop whose iterations share a tape, since a
/// stack means nothing unless its pushes have an order.
void serializeLoops(mlir::FunctionOpInterface function);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_LOOPS_H
