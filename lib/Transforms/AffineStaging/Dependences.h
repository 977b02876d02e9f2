// Dependence analysis: whether two accesses to one array may touch the same
// element, and in which order. Each query is a set of linear constraints. The
// answer is no only if they have no solution, by the GCD test or over the
// rationals.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_DEPENDENCES_H
#define BERTH_TRANSFORMS_AFFINESTAGING_DEPENDENCES_H

#include "Transforms/AffineStaging/IterationDomain.h"

#include <map>

namespace berth::staging {

/// Accesses are given by their number, and loops by their depth. Two accesses
/// depend on each other only if one of them writes.
class Dependences {
public:
  explicit Dependences(const NestModel &model) : model(model) {}

  /// Whether `sink` may touch what `source` touched in an earlier iteration of
  /// the loop at `depth`, within one execution of that loop. A depth past the
  /// loops that they share asks about the same iteration of all of those.
  bool isCarried(unsigned source, unsigned sink, unsigned depth) {
    return query(source, sink, depth, std::nullopt);
  }
  /// Whether such a dependence may have a negative distance in the inner loop
  /// at `innerDepth`, which both accesses lie in.
  bool isCarriedBackward(unsigned source, unsigned sink, unsigned depth,
                         unsigned innerDepth) {
    return query(source, sink, depth, innerDepth);
  }
  /// Whether `sink` may depend on `source` in any way, within one iteration of
  /// the outermost `depth` loops.
  bool mayDepend(unsigned source, unsigned sink, unsigned depth);
  /// Whether two boxes may share an element in some iteration of `outerLoops`,
  /// on which their bounds depend.
  bool mayIntersect(const StridedBox &a, const StridedBox &b,
                    llvm::ArrayRef<VariableId> outerLoops);

private:
  unsigned countCommonLoops(unsigned a, unsigned b) const;
  bool query(unsigned source, unsigned sink, unsigned depth,
             std::optional<unsigned> backwardDepth);
  bool mayHaveSolution(llvm::ArrayRef<NestExpr> zeros,
                       llvm::ArrayRef<NestExpr> nonNegatives);

  const NestModel &model;
  std::map<std::array<unsigned, 4>, bool> answers;
  /// The pairs of accesses grow with the square of a loop's body. After this
  /// many runs of the simplex, each further answer is yes.
  int simplexRunsLeft = 20'000;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_DEPENDENCES_H
