// A result that outlives the function's arena must be on the heap. If it is one
// of several buffers, it is copied, so that those need not all be there.
//
//   %r = scf.for ... iter_args(...)        %r = scf.for ... iter_args(...)
//   return %r                         =>   %copy = memref.alloc()
//                                          memref.copy %r, %copy
//                                          return %copy

#ifndef BERTH_PLACEMENT_PREPARE_COPYRESULTS_H
#define BERTH_PLACEMENT_PREPARE_COPYRESULTS_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// Copies each result for which that gets buffers off the heap. Returns whether
/// the function may have changed.
bool copyResults(const FunctionAnalyses &analyses,
                 const StorageAssignment &assignment);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_COPYRESULTS_H
