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
  /// The distance from one element to the next, which may pass their width.
  int64_t stride = 0;
  int64_t alignment = 1;
};

/// None for a type whose form in memory only its own lowering knows.
std::optional<ElementLayout> elementLayout(mlir::Type type,
                                           const mlir::DataLayout &layout);

/// As `staticBytes`, for a tensor or a vector too.
std::optional<int64_t> denseBytes(mlir::ShapedType type,
                                  const mlir::DataLayout &layout);

/// The bytes of all elements of a memref, saturating at `maxBytes`. None if the
/// shape is dynamic or the element's size unknown.
std::optional<int64_t> staticBytes(mlir::Type type,
                                   const mlir::DataLayout &layout);

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_BYTESIZE_H
