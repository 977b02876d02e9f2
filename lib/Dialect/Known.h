// What the ops that make a row say about it, before the program runs.

#ifndef BERTH_DIALECT_KNOWN_H
#define BERTH_DIALECT_KNOWN_H

#include "Dialect/Rows.h"

#include <optional>

namespace berth {

std::optional<int64_t> knownLength(mlir::Value row);

/// The place in a row that an op names.
struct Position {
  /// For `insert`, `erase`, `at`, `store` and `unset`.
  static std::optional<Position> of(mlir::Operation *op);

  /// As it is written. An `erase` without one has -1, and an `insert` none.
  std::optional<int64_t> constant() const;
  /// Counted from the first, if it is known, in range or not.
  std::optional<int64_t> fromFirst(std::optional<int64_t> length) const;
  bool isInRange(int64_t fromFirst, int64_t length) const {
    return fromFirst >= 0 &&
           (fromFirst < length || (mayBeLength && fromFirst == length));
  }

  mlir::Value row;
  /// Null if it is left out.
  mlir::Value value;
  /// Whether the place after the last element is allowed.
  bool mayBeLength = false;
};

/// The operand that became element `position` of `seq`, if that is known. A
/// negative position counts from the end.
mlir::Value knownElement(mlir::Value seq, int64_t position);

} // namespace berth

#endif // BERTH_DIALECT_KNOWN_H
