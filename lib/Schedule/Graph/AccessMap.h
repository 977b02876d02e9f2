// Linearized access maps. Such a map says which element of a flat buffer each
// iteration of an op uses, so transposes, broadcasts, slices and reshapes are
// all the same thing, and compose. A transposed read of a 4x8 buffer is
// `d0 + 8*d1`, and a broadcast of its second row is `8 + d1`.
//
// The map is dense, with one stride for each loop, because the tile search
// evaluates millions of them. `LinearExpr` is the sparse form, for IR values.

#ifndef BERTH_SCHEDULE_GRAPH_ACCESSMAP_H
#define BERTH_SCHEDULE_GRAPH_ACCESSMAP_H

#include "mlir/IR/AffineExpr.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace berth::schedule {

/// One number for each dimension of a tensor, or for each loop of a nest.
using Shape = llvm::SmallVector<int64_t, 7>;

/// `offset + strides[0]*d0 + strides[1]*d1 + ...`, over the loops of one op. No
/// stride is negative, and that of a loop of one iteration is 0.
struct AccessMap {
  /// Returns the largest value of the map in loops of these extents.
  int64_t maxValue(llvm::ArrayRef<int64_t> extents) const;
  void print(llvm::raw_ostream &os) const;
  bool operator==(const AccessMap &) const = default;

  int64_t offset = 0;
  Shape strides;
};

/// For each loop of one nest, its index as a function of another nest's loops.
using Coordinates = llvm::SmallVector<AccessMap, 4>;

int64_t product(llvm::ArrayRef<int64_t> extents);

/// Returns the map that visits a buffer of this shape in row-major order.
AccessMap rowMajor(llvm::ArrayRef<int64_t> shape);

/// Returns the loops that `access` depends on, by falling stride.
llvm::SmallVector<unsigned> outermostFirst(const AccessMap &access);

/// Returns how many elements `access` reaches, unless two values of the loops
/// that it depends on may give the same element.
std::optional<int64_t> countDistinct(const AccessMap &access,
                                     llvm::ArrayRef<int64_t> extents);

/// Returns the iteration in which `key` reaches the element that `use` does.
/// Fails if there is not always one, or it is not linear in the loops of `use`.
std::optional<Coordinates> locate(const AccessMap &use,
                                  llvm::ArrayRef<int64_t> useExtents,
                                  const AccessMap &key,
                                  llvm::ArrayRef<int64_t> keyExtents);

/// Returns `access` at `coordinates`, which are functions of `loops` loops.
AccessMap compose(const AccessMap &access, const Coordinates &coordinates,
                  size_t loops);

/// Adds `factor` times `index` to `access`. Fails if `index` is not linear, has
/// a negative term, or overflows.
bool addIndex(mlir::AffineExpr index, int64_t factor, AccessMap &access);

/// Collapses each pair of loops that all of `accesses` traverse as one loop.
/// The outer loop of a pair stays, with an extent of 1.
void joinLoops(Shape &extents, llvm::ArrayRef<AccessMap *> accesses);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_ACCESSMAP_H
