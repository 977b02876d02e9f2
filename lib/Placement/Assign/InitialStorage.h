// The best storage class that a buffer could have by itself, before the buffers
// that share a value or a free with it are considered.

#ifndef BERTH_PLACEMENT_ASSIGN_INITIALSTORAGE_H
#define BERTH_PLACEMENT_ASSIGN_INITIALSTORAGE_H

#include "Placement/Analyse/FunctionAnalyses.h"
#include "Placement/Assign/StorageClass.h"

namespace berth {

/// Returns the initial choice for the origin with this `index`.
StorageChoice chooseInitialStorage(unsigned index,
                                   const FunctionAnalyses &analyses);

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_INITIALSTORAGE_H
