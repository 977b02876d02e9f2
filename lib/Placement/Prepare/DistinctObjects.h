// `memref.distinct_objects` tells LLVM that its operands are different objects,
// for all time. Buffers that share an arena are one object, so the op must go.
//
//   %x, %y = memref.distinct_objects %a, %b
//   "use"(%x, %y)                              =>    "use"(%a, %b)

#ifndef BERTH_PLACEMENT_PREPARE_DISTINCTOBJECTS_H
#define BERTH_PLACEMENT_PREPARE_DISTINCTOBJECTS_H

#include "Analysis/Program.h"

namespace berth {

/// Erases each `memref.distinct_objects` of buffers that may come to share an
/// arena. Returns whether there were any.
bool eraseDistinctObjects(const Program &program);

} // namespace berth

#endif // BERTH_PLACEMENT_PREPARE_DISTINCTOBJECTS_H
