// The staging buffer of one group in one scope, and the transfers that fill and
// empty it.
//
// The buffer holds the elements of `room` densely, in the array's order. What
// is written back has all been written or fetched.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_FOOTPRINT_H
#define BERTH_TRANSFORMS_AFFINESTAGING_FOOTPRINT_H

#include "Transforms/AffineStaging/Groups.h"

namespace berth::staging {

/// A box, cut into what one `dma_start` can move: rows that are contiguous in
/// the array, and follow each other in the buffer.
struct Transfer {
  Box box;
  /// The dimensions that make up a row, the one that counts the rows, and those
  /// that are looped over. In any other, the room has one element.
  llvm::SmallVector<unsigned> along;
  std::optional<unsigned> across;
  llvm::SmallVector<unsigned> looped;
  int64_t mostStarts = 1;
  double mostBytes = 0;
  /// Typical ones.
  double bytes = 0, starts = 1, rows = 1;
};

struct Footprint {
  /// All three have the same strides, none 0, and lie within the array as far
  /// as its shape is static.
  Box room;
  std::optional<Transfer> fetch, writeBack;
  /// The most elements of the room, in each dimension and in all.
  llvm::SmallVector<int64_t> counts;
  int64_t elements = 1;
};

/// None if it has no bound.
std::optional<Footprint> footprintOf(const Group &group, const Scope &scope);

/// Infinite if it has no bound.
double mostElements(const Scope &scope, const Array &array, Box box);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_FOOTPRINT_H
