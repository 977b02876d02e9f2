// What one buffer holds at a point of a section: boxes, each from the tensor
// that stands for one write.

#ifndef BERTH_SCHEDULE_RAISE_CONTENTS_H
#define BERTH_SCHEDULE_RAISE_CONTENTS_H

#include "Schedule/Graph/Graph.h"

namespace berth::schedule {

class Contents {
public:
  /// `model` gives the buffer's shape and the type of its elements.
  Contents(Graph &graph, Tensor model)
      : graph(graph), model(std::move(model)) {}

  /// The box of a buffer of `shape` whose elements are just those of `walk`.
  static std::optional<Box> boxOf(const Linear &walk,
                                  llvm::ArrayRef<int64_t> extents,
                                  llvm::ArrayRef<int64_t> shape);

  size_t countPieces() const { return pieces.size(); }
  /// Whether all of it is one scalar.
  bool isFilled() const {
    return pieces.size() == 1 && pieces.front().fill != none &&
           pieces.front().box == all();
  }

  /// These take positions in the buffer, and give those in a tensor. A write
  /// must be to a box, unless the buffer is filled. A read across pieces adds
  /// the nodes that join them.
  Use write(const Node &node, const Linear &walk);
  Use read(const Linear &walk, llvm::ArrayRef<int64_t> extents);

  /// A tensor that is laid out as the buffer is.
  int whole();

private:
  struct Piece {
    /// What was written, and what is left of it.
    Box written, box;
    int tensor = none;
    /// The scalar that it is filled with, if it is.
    int fill = none;
    mlir::Operation *origin = nullptr;
  };

  std::optional<Use> within(const Piece &piece, const Linear &walk,
                            llvm::ArrayRef<int64_t> extents) const;
  std::optional<Border> findBorder() const;
  Box all() const { return {Shape(model.shape.size()), model.shape}; }

  Graph &graph;
  Tensor model;
  llvm::SmallVector<Piece, 1> pieces;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_CONTENTS_H
