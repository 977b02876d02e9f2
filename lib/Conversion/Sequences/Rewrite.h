// Carries out what was decided for one function: its ops become calls of
// routines, and its blocks get their retains and releases. Containers keep
// their types until `retypeAsBlocks`.
//
//   %e = memref.alloc() : memref<4xf32>      %b = call @berth.seq.box(...)
//   linalg.fill ... outs(%e)                 %d = call @berth.seq.data(%b)
//   %t = berth.seq.insert %e into %s    =>   %e = memref.reinterpret_cast %d
//                                            linalg.fill ... outs(%e)
//                                            %t = call @berth.seq.insert(...)

#ifndef BERTH_CONVERSION_SEQUENCES_REWRITE_H
#define BERTH_CONVERSION_SEQUENCES_REWRITE_H

#include "Conversion/Sequences/Decision.h"
#include "Conversion/Sequences/Runtime/RoutineLibrary.h"

namespace berth::sequence {

mlir::LogicalResult rewriteSequences(const SequenceDecision &decision,
                                     RoutineLibrary &routines);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_REWRITE_H
