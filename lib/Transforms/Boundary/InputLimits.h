// How deep, large and many the parts of a program may be. Past these, a size
// would overflow, or MLIR would run out of stack or time.

#ifndef BERTH_TRANSFORMS_BOUNDARY_INPUTLIMITS_H
#define BERTH_TRANSFORMS_BOUNDARY_INPUTLIMITS_H

#include "mlir/IR/Operation.h"

namespace berth {

struct InputLimits {
  /// The nesting of regions, and of arrays, dictionaries, tuples and function
  /// types.
  unsigned depth = 4'096;
  int64_t rank = 1'024;
  int64_t ops = 100'000'000;
  /// The parts of one attribute or type, with each alias written out. The
  /// numbers of a dense constant count as one.
  int64_t parts = 100'000'000;
};

/// Reports the first limit that is passed, that of `maxBytes` among them. It
/// takes linear time, and `root` need not be valid.
mlir::LogicalResult checkLimits(mlir::Operation *root,
                                const InputLimits &limits = {});

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_INPUTLIMITS_H
