// Has a tape of tensors that leaves its function hold the bits of each element,
// and then those of the dynamic sizes. It then has no buffer that anyone must
// free.
//
//   berth.tape.push %tape, %t       scf.for %i = ... {
//                              =>     %x = tensor.extract %t[%i]
//                                     %bits = arith.bitcast %x : f32 to i32
//                                     berth.tape.push %tape, %bits

#ifndef BERTH_CONVERSION_TAPES_UNPACK_H
#define BERTH_CONVERSION_TAPES_UNPACK_H

#include "Conversion/Tapes/TapeOps.h"

namespace berth::tape {

/// Rewrites every tape whose type is in some function's signature.
void unpackPassedTensors(mlir::ModuleOp module);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_UNPACK_H
