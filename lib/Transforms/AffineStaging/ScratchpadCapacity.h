// The free bytes of the scratchpad, and how many of them an allocation takes.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_SCRATCHPADCAPACITY_H
#define BERTH_TRANSFORMS_AFFINESTAGING_SCRATCHPADCAPACITY_H

#include "llvm/Support/MathExtras.h"

namespace berth::staging {

struct ScratchpadCapacity {
  /// A DMA tag is an `i32`.
  static constexpr int64_t tagBytes = 4;

  /// The bytes that an allocation of `size` bytes takes.
  int64_t roundUp(int64_t size) const { return llvm::alignTo(size, alignment); }
  /// The bytes that one allocation of `count` tags takes.
  int64_t bytesForTags(int64_t count) const {
    return roundUp(count * tagBytes);
  }
  ScratchpadCapacity minus(int64_t size) const {
    return {bytes - size, alignment};
  }

  int64_t bytes = 0;
  int64_t alignment = 1;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_SCRATCHPADCAPACITY_H
