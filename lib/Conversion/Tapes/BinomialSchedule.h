// The binomial schedule of Griewank and Walther, "Algorithm 799: Revolve". With
// s checkpoints, and no step run more than r times, at most b(s, r) = C(s + r,
// s) steps can be reversed.

#ifndef BERTH_CONVERSION_TAPES_BINOMIALSCHEDULE_H
#define BERTH_CONVERSION_TAPES_BINOMIALSCHEDULE_H

#include "Conversion/Sequences/Runtime/ContainerWriter.h"

namespace berth::tape {

/// The fewest steps that must be run to have the state before each of `steps`
/// steps in reverse order, the first sweep included. The result saturates.
int64_t minAdvancesFor(int64_t steps, int64_t checkpoints);

/// Writes the number of steps from one checkpoint to the next. There are
/// `steps` (2 or more) to reverse, and `checkpoints` for them, this one
/// included.
mlir::Value writeAdvance(sequence::ContainerWriter &writer, mlir::Value steps,
                         mlir::Value checkpoints);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_BINOMIALSCHEDULE_H
