// What the ops that make a sequence or slots say about their length and their
// elements, before the program runs.

#ifndef BERTH_DIALECT_KNOWNCONTENTS_H
#define BERTH_DIALECT_KNOWNCONTENTS_H

#include "Dialect/Containers.h"

#include <optional>

namespace berth {

/// Returns the number of elements, if the ops that make `container` give a
/// constant.
std::optional<int64_t> knownLength(mlir::Value container);

/// The position in a container that an op names.
struct ContainerPosition {
  /// Returns the position of an `insert`, `erase`, `at`, `store` or `unset`.
  static std::optional<ContainerPosition> namedBy(mlir::Operation *op);

  /// Returns the position as it is written, if it is a constant. An `erase`
  /// without one has -1, and an `insert` none.
  std::optional<int64_t> constant() const;
  /// Returns the position counted from the first element, if it is known, in
  /// range or not.
  std::optional<int64_t> fromFirst(std::optional<int64_t> length) const;
  bool isInRange(int64_t fromFirst, int64_t length) const {
    return fromFirst >= 0 &&
           (fromFirst < length || (mayBeLength && fromFirst == length));
  }

  mlir::Value container;
  /// The operand that gives the position; null if it is left out.
  mlir::Value value;
  /// Whether the place after the last element is allowed.
  bool mayBeLength = false;
};

/// Returns the operand that became element `position` of `seq`, if that is
/// known. A negative position counts from the end.
mlir::Value knownElement(mlir::Value seq, int64_t position);

} // namespace berth

#endif // BERTH_DIALECT_KNOWNCONTENTS_H
