// Finds the results whose memory is there from the start of a call, and says
// which temporaries may lie in them.

#ifndef BERTH_PLACEMENT_ASSIGN_REUSABLEOUTPUTS_H
#define BERTH_PLACEMENT_ASSIGN_REUSABLEOUTPUTS_H

#include "Placement/Assign/StorageAssignment.h"

namespace berth {

/// A result whose bytes temporaries may use while it is not live.
struct ReusableOutput {
  /// The number of the result.
  unsigned result = 0;
  /// The buffer that the caller provides; null if the function allocates it.
  mlir::BlockArgument argument;
  /// If the function allocates it, the origins that may be returned as it. No
  /// two of them are live at once.
  OriginSet origins;
  mlir::Attribute memorySpace;
  int64_t bytes = 0;
  int64_t alignment = 1;
  PointSet lifetime;
};

/// Returns the reusable outputs of a function, largest first.
std::vector<ReusableOutput>
findReusableOutputs(const FunctionAnalyses &analyses,
                    const StorageAssignment &assignment);

/// Returns why the type, the alignment or the users of `alloc` keep it out of
/// `output`, or null if they do not.
const char *whyNotInOutput(mlir::memref::AllocOp alloc,
                           const ReusableOutput &output,
                           const FunctionAnalyses &analyses);

} // namespace berth

#endif // BERTH_PLACEMENT_ASSIGN_REUSABLEOUTPUTS_H
