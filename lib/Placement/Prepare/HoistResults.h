// The callers of an internal function allocate what it returns, so that the
// result can lie in their arenas.
//
//   func.func private @f() {          func.func private @f(%r {berth.result}) {
//     %r = memref.alloc()
//     return %r                  =>     return %r
//   }                                 }
//                                     %x = memref.alloc()
//   %x = call @f()                    call @f(%x)

#ifndef BERTH_PLACEMENT_PREPARE_HOISTRESULTS_H
#define BERTH_PLACEMENT_PREPARE_HOISTRESULTS_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// Gives an internal function an argument for each buffer that it may return.
/// Returns whether there were any.
bool hoistResultsToCallers(const FunctionAnalyses &analyses,
                           const StorageAssignment &assignment);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_HOISTRESULTS_H
