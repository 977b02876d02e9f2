// A value that goes into a program or comes out of it.

#ifndef BERTH_RUN_ARRAY_H
#define BERTH_RUN_ARRAY_H

#include "mlir/IR/Types.h"

#include <optional>
#include <string>
#include <vector>

namespace berth {

/// An element type, as NumPy tells them apart.
struct Element {
  enum class Kind { Bool, Signed, Unsigned, Float, BFloat, Complex };

  /// None if NumPy has no such type. A signless integer counts as signed.
  static std::optional<Element> of(mlir::Type type);

  /// "float32", "int8".
  std::string name() const;
  bool operator==(const Element &) const = default;

  Kind kind = Kind::Float;
  int64_t bytes = 4;
};

/// Dense, in row-major order and in this machine's byte order. A scalar has no
/// dimensions.
struct Array {
  int64_t size() const { return int64_t(data.size()) / element.bytes; }
  /// "float32[1, 1000]".
  std::string typeText() const;
  /// The element at a row-major index, with enough digits to tell it apart.
  std::string textAt(int64_t index) const;
  bool isNaNAt(int64_t index) const;

  Element element;
  std::vector<int64_t> shape;
  std::vector<char> data;
};

/// The bytes of an array, or none if no machine has as many.
std::optional<int64_t> bytesOf(Element element, llvm::ArrayRef<int64_t> shape);

/// Whether an element has the same bits in two arrays of one type. All NaNs are
/// alike.
bool isSameAt(const Array &a, const Array &b, int64_t index);

} // namespace berth

#endif // BERTH_RUN_ARRAY_H
