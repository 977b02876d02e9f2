// Constant bounds on how often an op runs, and on how long a row gets.

#ifndef BERTH_CONVERSION_SEQUENCES_BOUNDS_H
#define BERTH_CONVERSION_SEQUENCES_BOUNDS_H

#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Sizes/Limits.h"
#include "Conversion/Sequences/Families.h"

namespace berth::sequence {

/// Counts saturate at this, which stands for no bound.
constexpr int64_t many = maxBytes;

inline int64_t plus(int64_t a, int64_t b) { return std::min(a + b, many); }

inline int64_t times(int64_t a, int64_t b) {
  return std::min<uint64_t>(llvm::SaturatingMultiply<uint64_t>(a, b), many);
}

inline int64_t most(Limits &limits, Quantity quantity) {
  return std::clamp<int64_t>(limits.maximumOf(quantity).value_or(many), 0,
                             many);
}

/// How often `op` may run after `start`, which dominates it, until that runs
/// again. No op between them runs its regions at once.
int64_t runsOf(mlir::Operation *op, const FlowGraph &graph,
               mlir::Operation *start, Limits &limits);

struct LengthBound {
  int64_t length = many;
  /// Without a bound, the first op that has none.
  mlir::Operation *cause = nullptr;
  /// Whether each row is made from nothing, one element at a time.
  bool isExact = false;
};

/// `start` dominates all ops of the family.
LengthBound boundLength(const Family &family, const FlowGraph &graph,
                        mlir::Operation *start, Limits &limits);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_BOUNDS_H
