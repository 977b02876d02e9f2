// Writes the graph of a fusion region, with its tile loops, as ops on memrefs.
// With `%t` local to a loop over rows:
//
//   %t = memref.alloc() : 64x32            scf.for %trip = %c0 to %c16 step %c1
//   linalg.matmul ins(%x, %u) outs(%t)  =>   %t = memref.alloc() : 4x32
//   linalg.matmul ins(%t, %v) outs(%y)       linalg.matmul ins(%x4, %u)
//   outs(%t)
//                                            linalg.matmul ins(%t, %v)
//                                            outs(%y4)
//
// `%x4` and `%y4` are views of four rows. Placement frees the new buffers.

#ifndef BERTH_SCHEDULE_LOWER_LOWERREGION_H
#define BERTH_SCHEDULE_LOWER_LOWERREGION_H

#include "Schedule/Raise/FusionRegions.h"
#include "Schedule/Tile/TiledBody.h"

namespace berth::schedule {

/// Writes the new ops after the region's last. The old ones stay, since other
/// regions may use their values.
void lowerRegion(const FusionRegion &region, const TiledBody &body,
                 const Policy &policy);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_LOWER_LOWERREGION_H
