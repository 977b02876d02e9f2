// Writes the frees of a function's heap buffers.
//
//   %a = memref.alloc(%n)           %a = memref.alloc(%n)
//   "use"(%a)                 =>    "use"(%a)
//   "other"()                       memref.dealloc %a {berth.free}
//                                   "other"()

#ifndef BERTH_PLACEMENT_DEALLOCATE_WRITEFREES_H
#define BERTH_PLACEMENT_DEALLOCATE_WRITEFREES_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// Writes the frees that `assignment` has found, and those by which tasks free
/// their own buffers. The program's own frees stay.
void writeFrees(const PointsTo &pointsTo, const StorageAssignment &assignment);

/// Writes a free of `buffer` that is marked as Berth's.
void writeMarkedFree(mlir::OpBuilder &builder, mlir::Location location,
                     mlir::Value buffer);

} // namespace berth

#endif // BERTH_PLACEMENT_DEALLOCATE_WRITEFREES_H
