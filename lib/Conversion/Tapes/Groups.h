// A *passer* is a function with a tape of memrefs in its signature, that could
// not be inlined. Passers and their callers form a *group*. A passer is given
// the keeper of its caller, so that what it pushes outlives the call.

#ifndef BERTH_CONVERSION_TAPES_GROUPS_H
#define BERTH_CONVERSION_TAPES_GROUPS_H

#include "Analysis/Program.h"

namespace berth::tape {

/// Whether a tape of memrefs is a part of `type`.
bool holdsMemRefs(mlir::Type type);

inline bool isPasser(mlir::FunctionOpInterface function) {
  return holdsMemRefs(function.getFunctionType());
}

/// Where a passer can be reached by callers that are out of sight, the others
/// get a copy of it.
void separatePassers(mlir::ModuleOp module);

using Group = llvm::SmallVector<const FunctionModel *, 1>;

/// Each function with tapes is in one, if only by itself.
llvm::SmallVector<Group> groupsOf(mlir::ModuleOp module,
                                  const Program &program);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_GROUPS_H
