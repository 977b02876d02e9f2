// The footprint of a reference group in an iteration domain: the box that its
// scratchpad buffer holds, and the transfers that fill and empty that buffer.
//
// The buffer holds the box densely, in the order of the array. Each element
// that is written back has been written or fetched before.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_FOOTPRINT_H
#define BERTH_TRANSFORMS_AFFINESTAGING_FOOTPRINT_H

#include "Target/CostModel.h"
#include "Transforms/AffineStaging/ReferenceGroups.h"

namespace berth::staging {

/// No scratchpad is larger, and sums of such sizes do not overflow.
constexpr int64_t maxScratchpadBytes = int64_t(1) << 40;

/// The transfer of a box, cut into `dma_start` ops. One op moves several
/// *rows*, each of which is contiguous in the array. The rows of one op follow
/// each other in the buffer.
struct BoxTransfer {
  StridedBox box;
  /// The dimensions that make up a row, from the innermost. A dimension that is
  /// in none of these three members has one element.
  llvm::SmallVector<unsigned> rowDimensions;
  /// The dimension that counts the rows of one op, if it has several.
  std::optional<unsigned> stridedDimension;
  /// The dimensions with an op for each of their indices, from the outermost.
  llvm::SmallVector<unsigned> loopedDimensions;
  int64_t maxStarts = 1;
  double maxBytes = 0;
  /// What it moves at the typical values of the variables.
  TransferVolume typical{/*bytes=*/0, /*starts=*/1, /*rows=*/1};
};

enum class TransferDirection { Fetch, WriteBack };
constexpr TransferDirection bothDirections[] = {TransferDirection::Fetch,
                                                TransferDirection::WriteBack};

struct Footprint {
  const std::optional<BoxTransfer> &
  transferIn(TransferDirection direction) const {
    return direction == TransferDirection::Fetch ? fetch : writeBack;
  }

  /// The box that the buffer holds. It and the boxes of the transfers have the
  /// same strides, which are not 0, and lie within the array's static sizes.
  StridedBox box;
  std::optional<BoxTransfer> fetch, writeBack;
  /// The most elements that `box` has in each dimension.
  llvm::SmallVector<int64_t> shape;
  /// The size of one slot of the buffer.
  int64_t elements = 1, bytes = 0;
};

/// Returns none if the box has no constant bound, or no scratchpad holds it.
std::optional<Footprint> computeFootprint(const ReferenceGroup &group,
                                          const IterationDomain &domain);

/// The most elements of `array` that `box` has; infinite if it has no bound.
double maxElementsOf(StridedBox box, const NestArray &array,
                     const IterationDomain &domain);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_FOOTPRINT_H
