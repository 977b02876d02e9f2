// The code for one staging buffer: where the elements of a tile lie in it, and
// the DMA ops that move them.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_WINDOW_H
#define BERTH_TRANSFORMS_AFFINESTAGING_WINDOW_H

#include "Transforms/AffineStaging/Decision.h"
#include "Transforms/AffineStaging/Indices.h"
#include "berth/Policy.h"

namespace berth::staging {

mlir::Value allocateInScratchpad(IndexWriter &out, const Policy &policy,
                                 int64_t elements, mlir::Type type);

enum class Direction { Fetch, WriteBack };

/// One tile of an array, and its place in a slot of a buffer.
class Window {
public:
  /// `values` has those of the variables, the tile's among them.
  Window(IndexWriter &out, const Array &array, const Footprint &footprint,
         llvm::ArrayRef<mlir::Value> values, mlir::Value buffer,
         mlir::Value slot);

  /// Makes a load or a store of the array use the buffer.
  void redirect(mlir::Operation *access) const;

  // These do nothing if the footprint has no such transfer, or if at run time
  // `condition` is false or the box is empty.

  /// Starts each piece and waits for it, with a tag that lives just that long.
  void move(Direction direction, mlir::Value condition,
            const Policy &policy) const;
  /// Each piece has an element of `tags` to itself, from `firstTag` on.
  void start(Direction direction, mlir::Value condition, mlir::Value tags,
             int64_t firstTag) const;
  void wait(Direction direction, mlir::Value condition, mlir::Value tags,
            int64_t firstTag) const;

private:
  struct Place {
    llvm::SmallVector<mlir::Value> firsts, counts;
  };
  /// What one `dma_start` moves.
  struct Piece {
    llvm::SmallVector<mlir::Value> indices;
    mlir::Value number, elements;
    /// Null if it is one row.
    mlir::Value stride, length;
  };

  Place locate(const Box &box) const;
  mlir::Value offsetOf(mlir::ValueRange indices) const;
  void forEachPiece(Direction direction, mlir::Value condition,
                    llvm::function_ref<void(const Piece &)> write) const;
  void startPiece(Direction direction, const Piece &piece, mlir::Value tags,
                  mlir::Value tag) const;

  IndexWriter &out;
  const Array &array;
  const Footprint &footprint;
  llvm::SmallVector<mlir::Value> values;
  mlir::Value buffer, base;
  Place room;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_WINDOW_H
