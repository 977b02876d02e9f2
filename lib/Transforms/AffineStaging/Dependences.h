// Whether two accesses to one array may touch the same element, and in which
// order. Each question is a set of linear constraints, and the answer is no
// only if they have no solution, by the GCD test or over the rationals.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_DEPENDENCES_H
#define BERTH_TRANSFORMS_AFFINESTAGING_DEPENDENCES_H

#include "Transforms/AffineStaging/Scope.h"

#include <map>

namespace berth::staging {

/// Loops are given by their depth.
class Dependences {
public:
  explicit Dependences(const Nest &nest) : nest(nest) {}

  /// Whether `later` may touch what `earlier` did in an earlier iteration of
  /// `loop`, in one run of that loop, and with one of them writing. With
  /// `reversed`: while that inner loop is at a lower value than it was.
  bool isCarried(unsigned earlier, unsigned later, unsigned loop,
                 std::optional<unsigned> reversed = {});
  /// The same in any way, while the outermost `depth` loops stand still.
  bool mayFollow(unsigned earlier, unsigned later, unsigned depth);
  /// Whether two boxes of a scope in `loops` may have an element in common.
  bool mayMeet(const Box &a, const Box &b, llvm::ArrayRef<Variable> loops);

private:
  unsigned commonLoops(unsigned a, unsigned b) const;
  bool mayHold(llvm::ArrayRef<Form> zeros, llvm::ArrayRef<Form> nonNegatives);

  const Nest &nest;
  std::map<std::array<unsigned, 4>, bool> answers;
  /// The pairs grow with the square of a body. Past this many, all may depend.
  int questionsLeft = 20'000;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_DEPENDENCES_H
