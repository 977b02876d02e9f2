// A value that goes into a program or comes out of it.

#ifndef BERTH_RUN_ARRAY_H
#define BERTH_RUN_ARRAY_H

#include "mlir/IR/Types.h"

#include <optional>
#include <string>
#include <vector>

namespace berth {

enum class ElementKind { Bool, Signed, Unsigned, Float, BFloat, Complex };

/// An element type, as NumPy tells them apart.
struct ArrayElement {
  /// NumPy's name: "float32", "int8".
  std::string name() const;
  bool operator==(const ArrayElement &) const = default;

  ElementKind kind = ElementKind::Float;
  int64_t bytes = 4;
};

/// The element that stands for `type`, or none if NumPy has no such type. A
/// signless integer counts as signed.
std::optional<ArrayElement> arrayElementOf(mlir::Type type);

/// An array that is dense, in row-major order and in this machine's byte order.
/// A scalar has no dimensions.
struct HostArray {
  int64_t size() const { return int64_t(data.size()) / element.bytes; }
  /// The element and the shape: "float32[1, 1000]".
  std::string typeText() const;
  /// The element at a row-major index, with enough digits to tell it apart.
  std::string textAt(int64_t index) const;
  bool isNaNAt(int64_t index) const;

  ArrayElement element;
  std::vector<int64_t> shape;
  std::vector<char> data;
};

/// The bytes of an array, or none if no machine has as many.
std::optional<int64_t> bytesOf(ArrayElement element,
                               llvm::ArrayRef<int64_t> shape);

/// Whether an element has the same bits in two arrays of one type. All NaNs are
/// alike.
bool isSameAt(const HostArray &a, const HostArray &b, int64_t index);

} // namespace berth

#endif // BERTH_RUN_ARRAY_H
