// The iterations of a parallel loop may all run at once, and a memref table may
// hold a buffer from each iteration of any loop. If the iterations are few,
// each gets its own slice of one buffer.
//
//                                   %all = memref.alloc() : memref<256xi8>
//   scf.forall (%i) in (4) {        scf.forall (%i) in (4) {
//     %t = memref.alloc()     =>      %t = memref.view %all[%i * 64][]
//   }                               }

#ifndef BERTH_PLACEMENT_PREPARE_PERITERATION_H
#define BERTH_PLACEMENT_PREPARE_PERITERATION_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// Gives each iteration of a short loop a slice, where the buffers of all its
/// iterations may be live at once. Returns whether there were any.
bool slicePerIteration(const FunctionAnalyses &analyses,
                       const StorageAssignment &assignment);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_PERITERATION_H
