// A constant bound on how long the containers of an alias class get.

#ifndef BERTH_CONVERSION_SEQUENCES_LENGTHS_H
#define BERTH_CONVERSION_SEQUENCES_LENGTHS_H

#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Sizes/SizeAnalysis.h"
#include "Conversion/Sequences/AliasClasses.h"

namespace berth::sequence {

/// Counts and sizes saturate at this, which stands for no bound.
constexpr int64_t unbounded = maxBytes;

inline int64_t saturatingAdd(int64_t a, int64_t b) {
  return std::min(a + b, unbounded);
}

inline int64_t saturatingMultiply(int64_t a, int64_t b) {
  return std::min<uint64_t>(llvm::SaturatingMultiply<uint64_t>(a, b),
                            unbounded);
}

inline int64_t saturatingMaximumOf(ValueOrDim size, SizeAnalysis &sizes) {
  return std::clamp<int64_t>(sizes.maximumOf(size).value_or(unbounded), 0,
                             unbounded);
}

struct LengthBound {
  int64_t length = unbounded;
  /// If the length is unbounded, the first op that makes it so.
  mlir::Operation *cause = nullptr;
  /// Whether each container grows from nothing, one element at a time.
  bool startsEmpty = false;
};

/// The bound for one run of `scope`, which dominates all ops of the class.
LengthBound boundLength(const ContainerClass &aliasClass, mlir::Block *scope,
                        const FlowGraph &graph, SizeAnalysis &sizes);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_LENGTHS_H
