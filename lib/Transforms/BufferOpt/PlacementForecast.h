// What the buffer rewrites expect placement to do with a function. They join
// lifetimes, which keeps the max load only if the joined buffer is stored as
// its parts would have been.
//
// Each answer errs on the side that prevents a rewrite. A test compares them
// with the plans that placement makes: test/Shrink/Buffers/forecast.mlir.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_PLACEMENTFORECAST_H
#define BERTH_TRANSFORMS_BUFFEROPT_PLACEMENTFORECAST_H

#include "Analysis/Sizes/SymbolicSizes.h"
#include "Transforms/BufferOpt/AccessLists.h"

namespace berth::bufferopt {

/// What a caller can expect of the placement of a callee.
struct CalleeForecast {
  /// For each result, the allocation that it is all of, if placement is sure to
  /// have the caller provide that buffer; or else null.
  llvm::SmallVector<mlir::memref::AllocOp, 1> results;
  bool hasHeapTemporaries = true;
};

/// The forecast for each call whose callee is known and not recursive.
using CallForecasts = llvm::DenseMap<mlir::Operation *, const CalleeForecast *>;

/// Returns the callee's allocation that `value`, a result of a call, is all of;
/// or null if that is not known.
mlir::memref::AllocOp allocationBehind(mlir::Value value,
                                       const CallForecasts &calls);

class PlacementForecast {
public:
  PlacementForecast(const AccessLists &lists, SymbolicSizes &sizes,
                    const CallForecasts &calls);

  /// Whether anything but a result may be on the heap during a call. If not, a
  /// result that is allocated earlier cannot raise the footprint.
  bool hasHeapTemporaries() const { return mayUseHeap; }

  /// Whether `buffer` takes just its own bytes, in the arena if its size
  /// allows, however long it lives.
  bool canLiveLonger(const TrackedBuffer &buffer) const;

  /// Whether `buffer` is stored as it would have been, and nothing else gets
  /// worse, if its life starts earlier.
  bool canStartEarlier(const TrackedBuffer &buffer) const;

  mlir::memref::AllocOp allocationBehind(mlir::Value result) const {
    return bufferopt::allocationBehind(result, calls);
  }

  /// Returns what the function's callers can expect.
  CalleeForecast summarize() const;

private:
  bool isSizedOnEntry(mlir::Value memref) const;
  bool mayBeHeapTemporary(mlir::Value buffer) const;
  mlir::memref::AllocOp allocationReturnedAs(mlir::Value value) const;

  const AccessLists &lists;
  SymbolicSizes &sizes;
  const CallForecasts &calls;
  bool mayUseHeap = false;
};

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_PLACEMENTFORECAST_H
