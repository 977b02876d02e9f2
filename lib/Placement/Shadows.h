// Values that travel beside a memref, to say at run time what its address
// cannot.

#ifndef BERTH_PLACEMENT_SHADOWS_H
#define BERTH_PLACEMENT_SHADOWS_H

#include "Placement/Decision.h"
#include "llvm/ADT/MapVector.h"

namespace berth {

enum class Shadow {
  /// An `i1`: whether its buffer is a heap buffer that we free.
  Flag,
  /// An `index`: the address that its heap buffer had before any view moved it.
  Block,
};

/// The memrefs that cannot be given such a value.
llvm::DenseSet<mlir::Value>
findUnshadowed(const Facts &facts, const OriginSet &heap, Shadow shadow);

/// Use it in the order of its members. From `connect` until `finish`, ops have
/// operands for results that they do not have yet.
class Shadows {
public:
  Shadows(const Facts &facts, llvm::ArrayRef<Fate> fates)
      : facts(facts), heap(originsOnHeap(fates)) {}

  /// A stand-in until `finish`.
  mlir::Value of(mlir::Value memref, Shadow shadow);
  /// Writes what computes the shadows, and passes them along edges.
  void connect();
  /// Replaces the ops that need more results.
  void finish();

private:
  mlir::Value ofCall(mlir::OpBuilder &builder, mlir::Value result,
                     Shadow shadow);

  const Facts &facts;
  OriginSet heap;
  using Key = std::pair<mlir::Value, Shadow>;
  llvm::MapVector<Key, mlir::Value> standIns;
  /// What each stand-in stands for, which may be another.
  llvm::DenseMap<mlir::Value, mlir::Value> real;
  /// The type of each result to add, and its stand-in if it has one.
  llvm::MapVector<mlir::Operation *,
                  llvm::SmallVector<std::pair<mlir::Type, mlir::Value>>>
      newResults;
};

/// Writes the guard of `release`, if it needs one. What the result then builds
/// runs only if the holder is the last to have its buffer.
mlir::OpBuilder writeIfLast(mlir::OpBuilder &builder, const Release &release,
                            Shadows &shadows);

} // namespace berth

#endif // BERTH_PLACEMENT_SHADOWS_H
