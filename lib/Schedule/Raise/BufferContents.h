// What one buffer holds at a point of a fusion region. A buffer may be written
// many times and a tensor only once, so each write makes a new tensor, and the
// buffer is a set of boxes of those.

#ifndef BERTH_SCHEDULE_RAISE_BUFFERCONTENTS_H
#define BERTH_SCHEDULE_RAISE_BUFFERCONTENTS_H

#include "Schedule/Graph/TensorGraph.h"

namespace berth::schedule {

class BufferContents {
public:
  /// `prototype` gives the buffer's shape and the type of its elements.
  BufferContents(TensorGraph &graph, GraphTensor prototype)
      : graph(graph), prototype(std::move(prototype)) {}

  /// Returns the box of a buffer of `shape` whose elements are just those of
  /// `access`, if there is one.
  static std::optional<TensorBox> boxOf(const AccessMap &access,
                                        llvm::ArrayRef<int64_t> extents,
                                        llvm::ArrayRef<int64_t> shape);

  size_t countPieces() const { return pieces.size(); }
  /// Returns whether the whole buffer is filled with one scalar.
  bool isFilled() const {
    return pieces.size() == 1 && pieces.front().fill != none &&
           pieces.front().box == wholeBox();
  }

  /// Each turns an access to the buffer into one to a tensor. A write must be
  /// to a box, unless the buffer is filled. A read across pieces adds the nodes
  /// that concatenate them.
  TensorAccess write(const GraphNode &node, const AccessMap &access);
  TensorAccess read(const AccessMap &access, llvm::ArrayRef<int64_t> extents);

  /// Returns a tensor that is laid out as the buffer is.
  int wholeTensor();

private:
  struct WrittenPiece {
    /// The box that was written, and the part that no later write has covered.
    TensorBox written, box;
    int tensor = none;
    /// The scalar that the piece is filled with, if it is a fill.
    int fill = none;
    mlir::Operation *sourceOp = nullptr;
  };

  std::optional<TensorAccess>
  accessWithin(const WrittenPiece &piece, const AccessMap &access,
               llvm::ArrayRef<int64_t> extents) const;
  std::optional<Padding> findPadding() const;
  TensorBox wholeBox() const {
    return {Shape(prototype.shape.size()), prototype.shape};
  }

  TensorGraph &graph;
  GraphTensor prototype;
  llvm::SmallVector<WrittenPiece, 1> pieces;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_BUFFERCONTENTS_H
