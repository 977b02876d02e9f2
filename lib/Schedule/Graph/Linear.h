// Linear functions of an op's loops. One of them says which element of a flat
// buffer each iteration uses, so transposes, broadcasts, slices and reshapes
// are all the same thing, and compose.

#ifndef BERTH_SCHEDULE_GRAPH_LINEAR_H
#define BERTH_SCHEDULE_GRAPH_LINEAR_H

#include "mlir/IR/AffineExpr.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace berth::schedule {

using Shape = llvm::SmallVector<int64_t, 7>;

/// No stride is negative, and that of a loop of one iteration is 0.
struct Linear {
  int64_t offset = 0;
  Shape strides;

  /// The largest value that it takes.
  int64_t last(llvm::ArrayRef<int64_t> extents) const;
  bool operator==(const Linear &) const = default;
};

/// For each loop of one nest, its index as a function of another nest's loops.
using Coordinates = llvm::SmallVector<Linear, 4>;

int64_t product(llvm::ArrayRef<int64_t> extents);

/// Walks a buffer of this shape in row-major order.
Linear rowMajor(llvm::ArrayRef<int64_t> shape);

/// The loops that `walk` depends on, from the largest stride to the smallest.
llvm::SmallVector<unsigned> outermostFirst(const Linear &walk);

/// How many elements `walk` reaches, if no two values of the loops that it
/// depends on give the same one.
std::optional<int64_t> countDistinct(const Linear &walk,
                                     llvm::ArrayRef<int64_t> extents);

/// The iteration in which `key` reaches the element that `use` does. None if
/// there is not always one, or it is not linear in the loops of `use`.
std::optional<Coordinates> locate(const Linear &use,
                                  llvm::ArrayRef<int64_t> useExtents,
                                  const Linear &key,
                                  llvm::ArrayRef<int64_t> keyExtents);

/// `walk` at `coordinates`, which are functions of `loops` loops.
Linear compose(const Linear &walk, const Coordinates &coordinates,
               size_t loops);

/// Adds `factor` times `index` to `walk`. Fails if it is not linear, or falls.
bool addIndex(mlir::AffineExpr index, int64_t factor, Linear &walk);

/// Joins each two loops that all of `walks` take as one. The outer one stays,
/// with an extent of 1.
void joinLoops(Shape &extents, llvm::ArrayRef<Linear *> walks);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_LINEAR_H
