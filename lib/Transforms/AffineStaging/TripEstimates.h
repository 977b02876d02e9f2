// Estimates how often the loops of a nest run, for the cost of a decision.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_TRIPESTIMATES_H
#define BERTH_TRANSFORMS_AFFINESTAGING_TRIPESTIMATES_H

#include "Transforms/AffineStaging/NestModel.h"

namespace berth::staging {

/// Sets `typicalTrips` of each loop, and `typicalValue` of each loop and of the
/// symbols in its bounds. A loop is taken to be halfway through, and a symbolic
/// bound to let it cover the arrays that it indexes.
void estimateTripCounts(NestModel &model);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_TRIPESTIMATES_H
