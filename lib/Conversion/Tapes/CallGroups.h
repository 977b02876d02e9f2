// Groups the functions among which pushed buffers can travel.
//
// A function *passes buffer tapes* if it has a tape of memrefs in its signature
// after inlining. Such functions and their callers form a *call group*. Each of
// them is given the keeper of its caller, so that what it pushes outlives the
// call.

#ifndef BERTH_CONVERSION_TAPES_CALLGROUPS_H
#define BERTH_CONVERSION_TAPES_CALLGROUPS_H

#include "Analysis/Program.h"

namespace berth::tape {

/// Whether a tape of memrefs is a part of `type`.
bool containsBufferTape(mlir::Type type);

inline bool passesBufferTapes(mlir::FunctionOpInterface function) {
  return containsBufferTape(function.getFunctionType());
}

/// Where a function that passes buffer tapes may have unknown callers, gives
/// its known callers a copy of it, whose signature can then change.
void cloneForKnownCallers(mlir::ModuleOp module);

using TapeCallGroup = llvm::SmallVector<const FunctionModel *, 1>;

/// Each function with tapes is in one group, if only by itself.
llvm::SmallVector<TapeCallGroup> findCallGroups(mlir::ModuleOp module,
                                                const Program &program);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_CALLGROUPS_H
