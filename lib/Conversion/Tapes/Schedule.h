// The binomial schedule of Griewank and Walther, "Algorithm 799: Revolve". With
// s checkpoints, and no step run more than r times, at most b(s, r) = C(s + r,
// s) steps can be reversed.

#ifndef BERTH_CONVERSION_TAPES_SCHEDULE_H
#define BERTH_CONVERSION_TAPES_SCHEDULE_H

#include "Conversion/Tapes/Steps.h"

namespace berth::tape {

/// The fewest steps that must be run to have the state before each of `steps`
/// steps in reverse order, the first sweep included. It saturates.
int64_t advancesFor(int64_t steps, int64_t checkpoints);

/// How far to go from a checkpoint before the next one, with `steps` (2 or
/// more) to reverse and `checkpoints` for them, this one included.
mlir::Value writeAdvance(Writer &writer, mlir::Value steps,
                         mlir::Value checkpoints);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_SCHEDULE_H
