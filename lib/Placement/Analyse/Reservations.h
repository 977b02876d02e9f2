// How much room to reserve for each allocation, as far as that is known on
// entry to its function.
//
// A dynamic size counts as a constant if it has a constant upper bound, and
// otherwise as an expression over the arguments. The program may skip an
// allocation just because it would be too large. So such an expression is 0
// where the arguments say that the allocation does not run. If they do not say,
// room is reserved only if the function needs about as much in any case.

#ifndef BERTH_PLACEMENT_ANALYSE_RESERVATIONS_H
#define BERTH_PLACEMENT_ANALYSE_RESERVATIONS_H

#include "Analysis/FlowGraph.h"
#include "Analysis/Sizes/SizeAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth {

/// The room for one allocation: `constantFactor` elements, times each of
/// `symbolicFactors`.
struct Reservation {
  struct DynamicSize {
    /// What the size is at most. It is never negative.
    SizeExpr upper;
    /// The size itself; null if that is not known on entry.
    SizeExpr exact;
    /// Whether `upper` equals the size, unless that is negative.
    bool isTight = false;
  };

  /// Returns the bytes if they are a constant, saturating at `maxBytes`.
  std::optional<int64_t> constantBytes() const;
  SizeExpr elementCount(SizeContext &context) const;
  /// Returns the bytes, rounded up to a multiple of `alignment`.
  SizeExpr alignedBytes(SizeContext &context, int64_t alignment) const;

  int64_t constantFactor = 1;
  llvm::SmallVector<SizeExpr, 1> symbolicFactors;
  int64_t elementBytes = 0;
  /// The bytes for typical arguments, by which symbolic buffers are packed.
  int64_t typicalBytes = 0;
  /// One entry for each dynamic dimension.
  llvm::SmallVector<DynamicSize, 1> dynamicSizes;
};

class Reservations {
public:
  Reservations(const FlowGraph &graph, SizeAnalysis &sizes,
               const mlir::DataLayout &layout);

  /// Returns the reservation for `buffer`. Returns null if that is no reachable
  /// `memref.alloc` of a dense layout, if its size depends on data or its
  /// elements have no known size, or if it has an undecided branch.
  const Reservation *lookup(mlir::Value buffer) const;
  /// Returns the reservation for a `buffer` that has one.
  const Reservation &at(mlir::Value buffer) const {
    return reservations.at(buffer);
  }
  /// Returns the op that may skip an allocation of unbounded size, if that is
  /// why no room is reserved for it.
  mlir::Operation *undecidedBranchOf(mlir::Value buffer) const {
    return undecidedBranches.lookup(buffer);
  }

private:
  llvm::DenseMap<mlir::Value, Reservation> reservations;
  llvm::DenseMap<mlir::Value, mlir::Operation *> undecidedBranches;
};

} // namespace berth

#endif // BERTH_PLACEMENT_ANALYSE_RESERVATIONS_H
