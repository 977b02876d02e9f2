// Writes the code for one tile of an array in one slot of its scratchpad
// buffer: the offsets of its elements there, and the DMA ops that move it.
//
//   %x = memref.load %a[%i, %j]
// =>
//   memref.dma_start %a[%t0, %t1], %buffer[%slotOffset], %count, %tag[%c0], ...
//   memref.dma_wait %tag[%c0], %count
//   ...
//   %x = memref.load %buffer[(%i - %t0) * %width + (%j - %t1) + %slotOffset]

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_STAGEDTILE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_STAGEDTILE_H

#include "Transforms/AffineStaging/Footprint.h"
#include "berth/Policy.h"

namespace berth::staging {

/// Writes a `memref.alloc` of one dimension in the scratchpad.
mlir::Value allocateInScratchpad(ArithWriter &out, const Policy &policy,
                                 int64_t elements, mlir::Type elementType);

/// The two halves of a transfer that runs in the background.
enum class TransferStep { Start, Wait };

class StagedTile {
public:
  /// Writes where the tile lies. `values` has the value of each variable, the
  /// tile variables included.
  StagedTile(ArithWriter &out, const NestArray &array,
             const Footprint &footprint, llvm::ArrayRef<mlir::Value> values,
             mlir::Value buffer, mlir::Value slot);

  /// Makes a load or a store of the array use the buffer.
  void redirect(mlir::Operation *access) const;

  // These write nothing if the footprint has no transfer in `direction`. What
  // they write does nothing if the box is empty at run time.

  /// Writes each `dma_start` with its `dma_wait`, and a tag that lives just
  /// that long.
  void writeBlockingTransfer(TransferDirection direction,
                             const Policy &policy) const;
  /// Writes the starts or the waits, to run if `condition` holds. Each
  /// `dma_start` has an element of `tags` to itself, from `firstTag` on.
  void writeTransferStep(TransferStep step, TransferDirection direction,
                         mlir::Value condition, mlir::Value tags,
                         int64_t firstTag) const;

private:
  /// A box at run time: its first index and its count in each dimension.
  struct BoxValues {
    llvm::SmallVector<mlir::Value> firsts, counts;
  };
  /// What one `dma_start` moves.
  struct DmaPiece {
    /// The indices of its first element in the array.
    llvm::SmallVector<mlir::Value> indices;
    /// Its number among the pieces of the transfer.
    mlir::Value number;
    mlir::Value elements;
    /// The distance between its rows, and their length; null for a single row.
    mlir::Value rowStride, rowLength;
  };

  BoxValues writeBox(const StridedBox &box) const;
  mlir::Value writeOffsetOf(mlir::ValueRange indices) const;
  void forEachPiece(TransferDirection direction, mlir::Value condition,
                    llvm::function_ref<void(const DmaPiece &)> write) const;
  DmaPiece enterPieceLoops(const BoxTransfer &transfer,
                           const BoxValues &box) const;
  void writeStart(TransferDirection direction, const DmaPiece &piece,
                  mlir::Value tags, mlir::Value tag) const;

  ArithWriter &out;
  const NestArray &array;
  const Footprint &footprint;
  llvm::SmallVector<mlir::Value> values;
  mlir::Value buffer, slotOffset;
  /// The box that the slot holds.
  BoxValues held;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_STAGEDTILE_H
