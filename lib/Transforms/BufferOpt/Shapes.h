// Traces the sizes of memrefs to where they come from, to prove them equal.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_SHAPES_H
#define BERTH_TRANSFORMS_BUFFEROPT_SHAPES_H

#include "Transforms/BufferOpt/Ledger.h"

namespace berth::buffers {

class Shapes {
public:
  explicit Shapes(const Ledger &ledger);

  /// Of two ranked memrefs that are both in scope.
  bool areEqual(mlir::Value a, mlir::Value b) const;
  bool isSizeOf(mlir::OpFoldResult size, mlir::Value memref,
                int64_t dimension) const;
  /// Whether all sizes of `memref` are known on entry to the function.
  bool followsFromArguments(mlir::Value memref) const;

private:
  /// The constant `number`, the integer `value`, or that dimension of it.
  struct Size {
    mlir::Value value;
    int64_t number = 0;

    bool operator==(const Size &) const = default;
  };

  Size of(mlir::OpFoldResult size) const;
  Size of(mlir::Value memref, int64_t dimension) const;
  std::optional<Size> trace(mlir::Value memref, int64_t dimension) const;
  std::optional<Size> traceCarried(mlir::Value memref, int64_t dimension) const;
  std::optional<Size> traceCall(mlir::OpResult result, int64_t dimension) const;
  bool areEqual(Size a, Size b, int depth) const;
  bool followsFromArguments(Size size, int depth) const;

  const Ledger &ledger;
  llvm::DenseMap<std::pair<mlir::Value, int64_t>, Size> traced;
};

} // namespace berth::buffers

#endif // BERTH_TRANSFORMS_BUFFEROPT_SHAPES_H
