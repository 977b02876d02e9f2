// The iterations of one part of a nest, and the box of elements that an access
// touches in them. The bounds of a box are known on entry to that part.
//
// A box comes from substituting the bounds of each loop for its variable, from
// the innermost loop out. That is cheap enough to do for each tile size that is
// tried, and it is tight for rectangles, triangles and nests that are tiled
// already. A box may be too large, but never too small.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_ITERATIONDOMAIN_H
#define BERTH_TRANSFORMS_AFFINESTAGING_ITERATIONDOMAIN_H

#include "Transforms/AffineStaging/NestModel.h"

namespace berth::staging {

/// The integers of `range` that differ from `phase` by a multiple of `stride`.
struct StridedRange {
  static StridedRange point(const NestExpr &value) {
    return {LinearRange::point(value), value, 0};
  }
  static StridedRange everything() { return {{}, 0, 1}; }

  LinearRange range;
  NestExpr phase;
  /// The stride, which is 0 for a single point.
  int64_t stride = 0;
};

/// A set of elements of an array, as a strided range for each dimension.
using StridedBox = llvm::SmallVector<StridedRange, 4>;

/// The box that has just the element of `access`.
StridedBox elementOf(const ArrayAccess &access);

/// Text such as `[t0..t0 + 7, 0..62 by 2]`.
std::string textOf(const StridedBox &box, const NestModel &model);

/// All iterations of the loops at or after a program point, or one tile of some
/// of them. The loops around that point keep one value.
class IterationDomain {
public:
  IterationDomain(const NestModel &model, unsigned beginPoint)
      : nest(model), beginPoint(beginPoint) {}

  const NestModel &model() const { return nest; }

  /// Narrows the domain to one tile of `loop`. `hull` has all values of `loop`.
  void restrictToTile(VariableId loop, int64_t size, const LinearRange &hull);
  bool isTiled() const { return !tiles.empty(); }
  /// Whether `variable` may change within the domain.
  bool varies(VariableId variable) const {
    return !nest.isTileVariable(variable) &&
           nest.variables[variable].point >= beginPoint;
  }

  /// A constant that `expr` never passes, where its variables are defined.
  std::optional<int64_t> upperBoundOf(const NestExpr &expr) const;
  /// Whether `a <= b` can be proven.
  bool isAtMost(const NestExpr &a, const NestExpr &b) const;
  /// An upper bound on the number of integers in `range`.
  std::optional<int64_t> maxCountOf(const LinearRange &range) const;
  /// The number of integers in `range` at the typical values of its variables.
  std::optional<double> typicalCountOf(const LinearRange &range) const;
  /// Drops the bounds that others imply.
  void simplify(LinearRange &range) const;

  /// A range that has all values of the last of `loops`, each of which lies in
  /// the one before.
  LinearRange hullOf(llvm::ArrayRef<VariableId> loops) const;
  /// A box that has each element that `access` may touch.
  StridedBox boxOf(const ArrayAccess &access) const;
  /// The box of `access`, if it surely touches each element of that box.
  /// `perIteration` is what one execution of its block touches.
  std::optional<StridedBox> exactBoxOf(const ArrayAccess &access,
                                       StridedBox perIteration) const;

  /// A box that contains both.
  StridedBox unite(const StridedBox &a, const StridedBox &b) const;
  /// Whether `outer` can be proven to contain `inner`.
  bool contains(const StridedBox &outer, const StridedBox &inner) const;

private:
  struct LoopTile {
    int64_t size = 0;
    /// The range of the first iteration of a tile.
    LinearRange firstIteration;
  };

  const LinearRange &rangeOf(VariableId variable) const;
  std::optional<int64_t> upperBoundOf(const NestExpr &expr, int &fuel) const;
  std::optional<double> typicalValueOf(const NestExpr &expr) const;
  bool isNoTighter(RangeEnd end, const NestExpr &a, const NestExpr &b) const;
  bool isLinear(const NestExpr &expr) const;
  bool isNeverEmpty(const LinearRange &range) const;
  LinearRange iterationsOf(VariableId loop, bool &isExact) const;
  bool staysExact(const StridedBox &box, VariableId loop,
                  const LinearRange &iterations) const;
  bool projectOut(StridedRange &dimension, VariableId loop,
                  const LinearRange &iterations) const;
  bool projectOut(StridedBox &box, llvm::ArrayRef<VariableId> loops,
                  bool isExact) const;

  const NestModel &nest;
  unsigned beginPoint;
  llvm::SmallDenseMap<VariableId, LoopTile, 8> tiles;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_ITERATIONDOMAIN_H
