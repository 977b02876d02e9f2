// How many bytes a memref takes once it is lowered.

#ifndef BERTH_ANALYSIS_SIZES_BYTESIZE_H
#define BERTH_ANALYSIS_SIZES_BYTESIZE_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

#include <optional>

namespace berth {

/// The most bytes that one buffer, or all of a function's together, may take.
constexpr int64_t maxBytes = int64_t(1) << 60;

struct ElementLayout {
  /// The bytes from one element to the next, which may be more than their
  /// width.
  int64_t stride = 0;
  int64_t alignment = 1;
};

/// The layout of `type` as an element of a memref. There is none for a type
/// whose form in memory only its own lowering knows.
std::optional<ElementLayout> elementLayout(mlir::Type type,
                                           const mlir::DataLayout &layout);

/// The bytes of all elements of a memref, a tensor or a vector, saturating at
/// `maxBytes`. There are none if the shape is dynamic or the element has no
/// layout.
std::optional<int64_t> denseBytes(mlir::ShapedType type,
                                  const mlir::DataLayout &layout);

/// `denseBytes` for a ranked memref, and none for any other type.
std::optional<int64_t> staticBytes(mlir::Type type,
                                   const mlir::DataLayout &layout);

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_BYTESIZE_H
