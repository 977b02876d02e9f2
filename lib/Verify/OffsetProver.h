// Proves that one offset is at most another, from the ops that compute them and
// the assertions in front of them. It takes sums, products, maxima and rounding
// up to be of sizes: never negative, and without overflow.

#ifndef BERTH_VERIFY_OFFSETPROVER_H
#define BERTH_VERIFY_OFFSETPROVER_H

#include "mlir/IR/Dominance.h"

namespace berth::verify {

/// A number of bytes: `factor`, times each of `dimensions`.
struct SymbolicSize {
  uint64_t factor = 1;
  /// For each dimension, the values that it is known to be at most.
  llvm::SmallVector<llvm::SmallVector<mlir::Value, 2>, 1> dimensions;
};

class OffsetProver {
public:
  /// Returns the values that are asserted to be at least `value` before `op`.
  llvm::SmallVector<mlir::Value, 2> assertedAbove(mlir::Value value,
                                                  mlir::Operation *op) const;
  /// Returns the values that are asserted to be at most `value` before `op`.
  llvm::SmallVector<mlir::Value, 2> assertedBelow(mlir::Value value,
                                                  mlir::Operation *op) const;

  /// Whether `size` bytes at `offset` surely end by `limit`.
  static bool endsBy(mlir::Value offset, const SymbolicSize &size,
                     mlir::Value limit);
  /// Returns the greatest power of two that surely divides `value`, as its
  /// exponent.
  unsigned alignmentOf(mlir::Value value);
  /// Returns what `value` is for one choice of the sizes. That keeps each order
  /// that `endsBy` can prove.
  uint64_t sampleOf(mlir::Value value);

private:
  struct OffsetFacts {
    unsigned alignment = 0;
    uint64_t sample = 0;
  };
  OffsetFacts factsOf(mlir::Value value);
  llvm::SmallVector<mlir::Value, 2> asserted(mlir::Value value, unsigned side,
                                             mlir::Operation *op) const;

  mlir::DominanceInfo dominance;
  llvm::DenseMap<mlir::Value, OffsetFacts> known;
};

} // namespace berth::verify

#endif // BERTH_VERIFY_OFFSETPROVER_H
