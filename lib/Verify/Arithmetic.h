// Proves that one offset is at most another, from the ops that compute them and
// the assertions in front of them. It takes sums, products, maxima and rounding
// up to be of sizes: never negative, and without overflow.

#ifndef BERTH_VERIFY_ARITHMETIC_H
#define BERTH_VERIFY_ARITHMETIC_H

#include "mlir/IR/Dominance.h"

namespace berth::verify {

/// A number of bytes: `factor`, times each of `dimensions`.
struct Size {
  uint64_t factor = 1;
  /// For each, the values that it is known to be at most.
  llvm::SmallVector<llvm::SmallVector<mlir::Value, 2>, 1> dimensions;
};

class Arithmetic {
public:
  /// The values that an assertion holds above `value` when `op` runs.
  llvm::SmallVector<mlir::Value, 2> assertedAbove(mlir::Value value,
                                                  mlir::Operation *op) const;
  /// Likewise, those that one holds below it.
  llvm::SmallVector<mlir::Value, 2> assertedBelow(mlir::Value value,
                                                  mlir::Operation *op) const;

  /// Whether `size` bytes at `offset` surely end by `limit`.
  static bool endsBy(mlir::Value offset, const Size &size, mlir::Value limit);
  /// The greatest power of two that surely divides `value`, as its exponent.
  unsigned alignmentOf(mlir::Value value);
  /// What `value` is for some choice of the sizes. It keeps each order that
  /// `endsBy` can prove.
  uint64_t sampleOf(mlir::Value value);

private:
  struct Known {
    unsigned alignment = 0;
    uint64_t sample = 0;
  };
  Known of(mlir::Value value);
  llvm::SmallVector<mlir::Value, 2> asserted(mlir::Value value, unsigned side,
                                             mlir::Operation *op) const;

  mlir::DominanceInfo dominance;
  llvm::DenseMap<mlir::Value, Known> known;
};

} // namespace berth::verify

#endif // BERTH_VERIFY_ARITHMETIC_H
