// What one stretch of a nest touches of each array, as boxes whose bounds are
// known on entry to it.
//
// A box comes from putting the bounds of each loop in place of its variable,
// from the innermost out. That costs little enough to do for each tile size
// that is tried, and is tight for rectangles, triangles and nests that are
// tiled already. A box may be too large, but never too small.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_SCOPE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_SCOPE_H

#include "Transforms/AffineStaging/Nest.h"

namespace berth::staging {

/// The integers of `range` that differ from `phase` by a multiple of `stride`.
struct Side {
  Bounds range;
  Form phase;
  /// 0 for a single point.
  int64_t stride = 0;
};

using Box = llvm::SmallVector<Side, 4>;

class Scope {
public:
  /// What starts at that position runs once; the loops around it stand still.
  Scope(const Nest &nest, unsigned begin) : nest(nest), begin(begin) {}

  /// Narrows it to one tile of a loop. `hull` holds all that loop's values.
  void tile(Variable loop, int64_t size, const Bounds &hull);
  bool isTiled() const { return !tiles.empty(); }
  bool contains(Variable variable) const {
    return variable < nest.variables.size() &&
           nest.variables[variable].position >= begin;
  }

  /// An upper bound that holds wherever the form's variables are in scope.
  std::optional<int64_t> most(const Form &form) const;
  bool isAtMost(const Form &a, const Form &b) const;
  std::optional<int64_t> mostCount(const Bounds &range) const;
  std::optional<double> typicalCount(const Bounds &range) const;
  /// Drops the bounds that others imply.
  void simplify(Bounds &range) const;

  /// All values of the innermost of `loops`, which lie in each other.
  Bounds hullOf(llvm::ArrayRef<Variable> loops) const;
  Box boxOf(const Access &access) const;
  /// The box of `access` if each element of it is surely touched. `start` is
  /// what one run of its block touches.
  std::optional<Box> exactBoxOf(const Access &access, Box start) const;
  static Box pointOf(const Access &access);

  Box unite(const Box &a, const Box &b) const;
  bool covers(const Box &outer, const Box &inner) const;

  const Nest &nest;

private:
  struct Tile {
    int64_t size = 0;
    /// Of its first iteration.
    Bounds range;
  };

  std::optional<int64_t> most(const Form &form, int &fuel) const;
  bool isUsable(const Form &form) const;
  bool isNeverEmpty(const Bounds &range) const;
  Bounds rangeOf(Variable loop, bool &isExact) const;
  bool staysExact(const Box &box, Variable loop, const Bounds &range) const;
  bool sweep(Box &box, llvm::ArrayRef<Variable> loops, bool isExact) const;

  unsigned begin;
  llvm::SmallDenseMap<Variable, Tile, 8> tiles;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_SCOPE_H
