// Where there is no arena, the scratchpad is allocated like a stack. So the
// frees of its buffers must come in the reverse order of their allocations.
//
//   %a = memref.alloc()             %a = memref.alloc()
//   %b = memref.alloc()             %b = memref.alloc()
//   memref.dealloc %a         =>    "use"(%b)
//   "use"(%b)                       memref.dealloc %b
//   memref.dealloc %b               memref.dealloc %a

#ifndef BERTH_PLACEMENT_DEALLOCATE_STACKORDER_H
#define BERTH_PLACEMENT_DEALLOCATE_STACKORDER_H

#include "Plan/Plan.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// Puts off Berth's frees of scratchpad buffers until those of each block are
/// in stack order, and extends the lifetimes in `plan` to match.
void putFreesInStackOrder(mlir::FunctionOpInterface function,
                          FunctionPlan &plan);

} // namespace berth

#endif // BERTH_PLACEMENT_DEALLOCATE_STACKORDER_H
